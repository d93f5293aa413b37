"""Telling people what audits found: alerts by e-mail and webhook, and mailed reports."""
