"""One file that holds an installation: its rows, its stored files and its key."""
