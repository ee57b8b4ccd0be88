"""One result model, the verdicts drawn from it, and every form in which it is shown."""
