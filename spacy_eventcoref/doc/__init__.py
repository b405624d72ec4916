"""How results and scores sit on a Doc."""
