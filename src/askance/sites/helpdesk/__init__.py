"""The work round a verdict: triage, evidence for a ticket, and rechecks."""
