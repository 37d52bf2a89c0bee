"""Planning a tournament's day, and forecasting its finish."""
