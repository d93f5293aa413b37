"""One module for each rule. The catalogue finds its `RULE`."""
