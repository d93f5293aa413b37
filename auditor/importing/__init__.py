"""Importing clients and sites: `sheets`, then `columns` and `cells`, then `storing`."""
