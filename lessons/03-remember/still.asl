// Stands where it starts.
waiting.
