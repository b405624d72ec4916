"""Train the network: documents become lessons, and lessons a teacher or a student."""
