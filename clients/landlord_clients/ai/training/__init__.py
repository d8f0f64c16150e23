"""Self-play training of the policy and the critic. Only this package needs torch."""
