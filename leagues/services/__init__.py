"""Every write, as a plain function that pages, the API and commands share."""
