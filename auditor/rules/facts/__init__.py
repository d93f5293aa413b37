"""Phone numbers, prices, dates and other facts in text, and when two of them conflict."""
