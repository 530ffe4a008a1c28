"""How work is planned: intake, spec bundles, routing, campaigns, flows and the council."""
