"""Files to rows: walk, plan, read in worker processes, analyse in batches, write."""
