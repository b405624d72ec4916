"""The scorer of the shipped models: one fine-tuned encoder, and small heads for the five layers."""
