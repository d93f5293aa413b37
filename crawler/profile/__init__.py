"""Business Profile photos and facts, from Google's APIs or from uploaded files."""
