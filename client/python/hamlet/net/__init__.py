"""The two transports, and what they share."""
