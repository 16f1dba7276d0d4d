"""The manual's page of results: every preset measured, beside the published designs."""
