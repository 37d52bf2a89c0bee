"""Who can sign in: organisers, and the API tokens that act for them."""
