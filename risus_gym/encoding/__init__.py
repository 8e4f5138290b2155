"""What a network sees and answers: envelopes, features and actions."""
