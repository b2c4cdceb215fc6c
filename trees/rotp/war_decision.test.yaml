scenarios:
  - table: cases/war_decision.jsonl
