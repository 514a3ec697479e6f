# Three alternates in order of priority: as many are bought as the budget allows.
schema: bidproof/case/1
case_id: roof-2026-03
description: New roof for a primary school
currency: USD
evaluation_date: 2026-05-12
tabulation: bids.csv

requirements:
  budget: 480000

method:
  alternates_in_order: ["1", "2", "3"]
