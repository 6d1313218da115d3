"""The transports, and what they share."""
