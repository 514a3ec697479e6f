# A services tender in two envelopes: the panel's marks are signed before any price is read.
#   bidproof run examples/legal-services            ranks the bids on their marks
#   bidproof open RUN_DIR examples/legal-services   opens the prices of those that passed
# Quill misses the pass mark, so its price file is never read.
schema: bidproof/case/1
case_id: ls-2026-031
description: Employment law advice for three years
currency: GBP

method:
  type: weighted
  envelopes: 2
  price: {weight: 40}
  criteria:
    - {id: expertise, weight: 40, max: 10, min_score: 6}
    - {id: service_plan, weight: 20, max: 10}

panel: [Legal, Personnel, Finance]
score_sheets: [panel.csv] # the panel's own; `bidproof init` writes one for each evaluator instead
consensus:
  - {supplier: tarn, criterion: service_plan, score: 7, reason: Agreed after the interview cleared up who covers absences}

suppliers:
  - {id: marsh, name: Marsh Harlow LLP, technical: marsh-technical.txt, source: marsh-price.json}
  - {id: tarn, name: Tarn Legal, technical: tarn-technical.txt, source: tarn-price.json}
  - {id: quill, name: Quill Advisers, technical: quill-technical.txt, source: quill-price.json}
  - {id: osprey, name: Osprey Law, withdrawn: By letter of 3 March}
