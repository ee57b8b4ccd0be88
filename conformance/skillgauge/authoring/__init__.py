"""What publishers and reviewers do to a site: pin its hashes, attest its skills and test them."""
