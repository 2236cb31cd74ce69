"""Reading a table: probes, batches, scans, the census and the verifier."""
