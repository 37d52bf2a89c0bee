"""The organiser's night: one screen, the forms that post from it, and the slips grid."""
