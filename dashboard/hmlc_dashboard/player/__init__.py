"""The browser-side player: Python lists what to show when, and a small script replays it."""
