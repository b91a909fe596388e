"""Records answers, replays them, and acts on what the replays show."""
