"""The Business Profile's part in an audit, from consent or upload to the purge."""
