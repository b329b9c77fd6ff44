"""Measures the `einmal` command. Run it as `./dev bench`."""
