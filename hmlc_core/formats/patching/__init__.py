"""Put labels into the user's own table: which cells change, and to what."""
