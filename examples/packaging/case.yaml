# A year's packaging, item by item, from at most three suppliers. Each has terms of its own.
case_id: packaging-2026
description: Packaging for the two warehouses
currency: EUR
requirements: {budget: 115000}
tabulation: bids.csv
method:
  award: per_item
  limits: {max_suppliers: 3, max_share_percent: 55}
scenarios:
  - {id: two-suppliers, limits: {max_suppliers: 2}}
  - {id: without-alder, without: [alder]}
suppliers:
  - id: alder
    name: Alder Board
    terms: {freight: 900, rebates: [{from: 50000, percent: 2}, {from: 70000, percent: 4}]}
  - id: birchwood
    name: Birchwood Cartons
    terms: {freight: 400, maximum_order: 80000}
  - id: corrin
    name: Corrin Films
    terms: {minimum_order: 25000}
  - id: dunmore
    name: Dunmore Supplies
    terms: {freight: 250, capacity: 60000}
  - id: eastgate
    name: Eastgate Pallets
    terms: {all_or_none: true}
