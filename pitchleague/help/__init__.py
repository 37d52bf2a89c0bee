"""The players' and organisers' pages of docs/, served at /help/."""
