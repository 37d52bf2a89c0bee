"""What players are told between nights: when and where, notices, and each night's report."""
