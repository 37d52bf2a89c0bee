"""The pages of whoever runs a tournament."""
