openapi: 3.1.0
info:
  title: bidproof
  version: "1"
  description: >-
    Runs, totals, uploads and decisions. Amounts are decimal strings, and dates are in UTC.
    Later releases may add fields. Another tenant's run is answered like one that does not exist.
servers:
  - {url: /api, description: "bidproof serve, or the deployment's stage"}
security: [{}, {bearer: []}, {iam: []}]
paths:
  /openapi.yaml:
    get:
      operationId: describe
      summary: This description
      responses:
        "200": {description: The description, content: {text/plain: {schema: {type: string}}}}
        default: &problem
          description: A refusal or a failure
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
  /tenants/{tenant}/runs:
    get:
      operationId: listRuns
      summary: Runs, newest first. The review queue is status=needs_review&decided=false&superseded=false
      parameters:
        - &tenants {name: tenant, in: path, required: true, schema: {type: string}, description: "A tenant. On bidproof serve, - is all that you may see"}
        - &q {name: q, in: query, schema: {type: string}, description: "A run's id or its first 8 digits, or else words that must all occur in the case's id, description, suppliers' names or cause"}
        - &status {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - &decision {name: decision, in: query, schema: &kind {enum: [accepts, settles, overrides]}, description: The kind of the last decision}
        - &supplier {name: supplier, in: query, schema: {type: string}, description: "A bidder's whole name, in any case, spacing and punctuation, or else words of one"}
        - &flag {name: flag, in: query, schema: {type: string}, description: The code of a doubt or a flag}
        - &batch {name: batch, in: query, schema: {type: string}}
        - &currency {name: currency, in: query, schema: {type: string}, description: "A code; none, for a total with no currency; or declared"}
        - &decided {name: decided, in: query, schema: {type: boolean}, description: false picks runs with a report and no decision}
        - &superseded {name: superseded, in: query, schema: {type: boolean}}
        - &counted {name: per, in: query, schema: {enum: [run, case], default: run}, description: case leaves out the runs whose outcome the totals per case leave out}
        - &from {name: from, in: query, schema: {type: string, format: date}}
        - &to {name: to, in: query, schema: {type: string, format: date}, description: The last day that is included}
        - &dated {name: dated, in: query, schema: {enum: [run, bids], default: run}, description: "With bids, from and to go by the day under which a run is totalled"}
        - {name: after, in: query, schema: {type: string}, description: The value of next from the page before}
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/RunPage"}}}}
        default: *problem
  /tenants/{tenant}/runs.csv:
    get:
      operationId: exportRuns
      summary: Every run that the filters pick
      parameters: [*tenants, *q, *status, *decision, *supplier, *flag, *batch, *currency, *decided, *superseded, *counted, *from, *to, *dated]
      responses: &csv
        "200": {description: "UTF-8 with a byte order mark. Text that a spreadsheet would run gets a leading '", content: {text/csv: {schema: {type: string}}}}
        default: *problem
  /tenants/{tenant}/totals:
    get:
      operationId: getTotals
      summary: Totals by month, or by day if the runs lie within 31 days. A run counts on its bid_date, or else on the day that it started
      parameters:
        - *tenants
        - *from
        - *to
        - &per
          name: per
          in: query
          schema: {enum: [run, case], default: run}
          description: >-
            case counts the outcome of one run for each case: the latest that is decided, or else the latest with a report.
            runs, invalid, failed, milliseconds and model_tokens always count every run
      responses:
        "200": {description: The totals, content: {application/json: {schema: {$ref: "#/components/schemas/Totals"}}}}
        default: *problem
  /tenants/{tenant}/totals.csv:
    get:
      operationId: exportTotals
      summary: A row for each period and currency, with the period's counts on its first. The last period is total
      parameters: [*tenants, *from, *to, *per]
      responses: *csv
  /tenants/{tenant}/suppliers:
    get:
      operationId: listSuppliers
      summary: Each supplier's bids, wins and reasons for losing, most wins first
      parameters:
        - *tenants
        - &name {name: q, in: query, schema: {type: string}, description: Part of a name}
        - *per
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
        - *limit
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/SupplierPage"}}}}
        default: *problem
  /tenants/{tenant}/suppliers.csv:
    get:
      operationId: exportSuppliers
      summary: Every supplier
      parameters: [*tenants, *name, *per]
      responses: *csv
  /tenants/{tenant}/declarations:
    get:
      operationId: listDeclarations
      summary: Every declaration that was made, oldest first
      parameters: [*tenants]
      responses:
        "200":
          description: The declarations
          content: {application/json: {schema: {type: object, required: [declarations], properties: {declarations: {type: array, items: {$ref: "#/components/schemas/Declaration"}}}}}}
        default: *problem
    post:
      operationId: declare
      summary: Join two spellings of one firm, or give a currency to runs that have none, in lists and totals. It takes the right to decide
      parameters: [{name: tenant, in: path, required: true, schema: {type: string}}]
      requestBody: {required: true, content: &declaration {application/json: {schema: {$ref: "#/components/schemas/Declaration"}}}}
      responses:
        "201": {description: The declaration, content: *declaration}
        default: *problem
  /tenants/{tenant}/runs/{run}:
    get:
      operationId: getRun
      summary: One run, verified against the keys that the server trusts
      parameters:
        - &tenant {name: tenant, in: path, required: true, schema: {type: string}}
        - &run {name: run, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
      responses:
        "200": {description: The run, content: {application/json: {schema: {$ref: "#/components/schemas/Detail"}}}}
        default: *problem
  /tenants/{tenant}/runs/{run}/files/{name}:
    get:
      operationId: download
      summary: One of a run's files. One that was changed since it was signed gives 409
      parameters: [*tenant, *run, {name: name, in: path, required: true, schema: {type: string}, description: As files gives it}]
      responses:
        "200": {description: "report.html as a page, or any other file as an attachment", content: {text/html: {}, application/octet-stream: {}}}
        "303": {description: "On AWS, a presigned URL of the attachment"}
        default: *problem
  /tenants/{tenant}/runs/{run}/pack:
    get:
      operationId: pack
      summary: The run's whole record under a signed list. Like the letters and exports, it gives 409 for a run that does not verify, is replaced or has no award yet
      parameters:
        - *tenant
        - *run
        - {name: shared, in: query, schema: {enum: [keep, omit], default: keep}, description: "omit keeps only the digest of an input that holds other contracts' bids"}
      responses: &zip
        "200": {description: A zip file, content: {application/zip: {}}}
        "303": &made {description: "On AWS, a presigned URL of the file"}
        default: *problem
  /tenants/{tenant}/runs/{run}/letters:
    get:
      operationId: letters
      summary: A letter to each supplier, and a public notice
      parameters:
        - *tenant
        - *run
        - {name: format, in: query, required: true, schema: {enum: [docx, md]}}
        - {name: date, in: query, schema: {type: string, format: date}, description: "The day that the letters bear; today, if it is left out"}
      responses: *zip
  /tenants/{tenant}/runs/{run}/export:
    get:
      operationId: exportAward
      summary: The awarded lines for an ERP, or the award as an OCDS release package
      parameters: [*tenant, *run, {name: format, in: query, required: true, schema: {enum: [order-csv, ocds]}}]
      responses:
        "200":
          description: What bidproof export prints. The CSV file starts with a byte order mark
          content: {text/csv: {}, application/json: {schema: {$ref: "#/components/schemas/ReleasePackage"}}}
        "303": *made
        default: *problem
  /tenants/{tenant}/buyer:
    get:
      operationId: getBuyer
      summary: The buyer's details, which letters and notices bear
      parameters: [*tenant]
      responses: &buyer
        "200": {description: The details, content: {application/json: {schema: {$ref: "#/components/schemas/Buyer"}}}}
        default: *problem
    put:
      operationId: setBuyer
      summary: Replace them all. It takes the right to decide
      parameters: [*tenant]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Buyer"}}}}
      responses: *buyer
  /tenants/{tenant}/runs/{run}/source:
    get:
      operationId: getSource
      summary: The place in a supplier's file that a figure or a quotation stands for. A server with no sandbox gives 501
      parameters:
        - *tenant
        - *run
        - {name: supplier, in: query, schema: {type: string}, description: "A bid's id. Alone or with lot, it means the bid's price"}
        - {name: lot, in: query, schema: {type: string}}
        - {name: item, in: query, schema: {type: integer}, description: "With supplier, its line for this one of the comparison's items, from 0"}
        - {name: figure, in: query, schema: {enum: [amount]}, description: "With item, the amount in place of the unit price"}
        - {name: step, in: query, schema: {type: integer}, description: "With supplier, a step of its working, from 0"}
        - {name: test, in: query, schema: {type: integer}, description: "With supplier, one of its tests, from 0"}
        - {name: term, in: query, schema: {type: string}, description: "With supplier, one of its terms"}
        - {name: question, in: query, schema: {type: string}}
        - {name: quote, in: query, schema: {type: integer}, description: "With question, one of its quotes, from 0"}
        - {name: at, in: query, schema: {type: string}, description: "A file's name, or any citation in the comparison"}
        - {name: text, in: query, schema: {type: string}, description: "With at, the words to mark"}
        - {name: haste, in: query, schema: {type: boolean, default: true}, description: "false waits for all of a scan to be read, not only the page"}
        - &sheet {name: sheet, in: query, schema: {type: integer}, description: "Turns to this one of the file's sheets, from 1"}
        - &row {name: row, in: query, schema: {type: integer}, description: "With sheet, the row to show"}
        - &page {name: page, in: query, schema: {type: integer}, description: "With sheet, the page to show"}
      responses:
        "200": {description: The place, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
        default: *problem
  /tenants/{tenant}/runs/{run}/source.png:
    get:
      operationId: getPicture
      summary: One page of a PDF or a scan, drawn in the sandbox
      parameters: [*tenant, *run, &file {name: file, in: query, required: true, schema: {type: string}}, *sheet, *page]
      responses: {"200": &picture {description: The page, content: {image/png: {}}}, default: *problem}
  /tenants/{tenant}/runs/{run}/questions/{question}:
    get:
      operationId: getQuestion
      summary: A question, with what each answer would do to the ranking. It records nothing
      parameters:
        - *tenant
        - *run
        - {name: question, in: path, required: true, schema: {type: string}}
        - {name: answer, in: query, schema: {type: string}, description: "One answer to work out, such as add:900"}
      responses:
        "200": {description: The question, content: {application/json: {schema: {$ref: "#/components/schemas/Asked"}}}}
        default: *problem
  /tenants/{tenant}/runs/{run}/decisions:
    post:
      operationId: decide
      summary: Append a signed decision. A run that has been replaced gets 409
      parameters: [*tenant, *run]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Choice"}}}}
      responses:
        "201": {description: The decision, content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}}
        default: *problem
  /tenants/{tenant}/runs/{run}/answers:
    post:
      operationId: answer
      summary: Answer a run's questions. It takes the right to decide, and starts a batch whose run replaces this one
      parameters: [*tenant, *run]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}}
      responses:
        "202": &progress {description: How far the batch has come, content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}}
        default: *problem
  /tenants/{tenant}/runs/{run}/opening:
    post:
      operationId: openPrices
      summary: Open the prices of the bids that passed in a technical_ranked run, from its purchase, which then keeps only the digests of the others
      parameters: [*tenant, *run]
      responses: {"202": *progress, default: *problem}
  /tenants/{tenant}/runs/{run}/purchase:
    post:
      operationId: purchaseOfRun
      summary: The purchase that a run was made of. For a run that came another way, one is made of its inputs
      parameters: [*tenant, *run]
      responses: &edited
        "200": &draft {description: The purchase, content: {application/json: {schema: {$ref: "#/components/schemas/Purchase"}}}}
        default: *problem
  /tenants/{tenant}/runs/{run}/levelling:
    get:
      operationId: getLevelling
      summary: A verified run's bids side by side, item by item. To confirm or change a match, answer its line's question with as_read, item:ID or item:none
      parameters:
        - *tenant
        - *run
        - {name: q, in: query, schema: {type: string}, description: "Words that the item, or a bid's line for it, has"}
        - {name: mark, in: query, schema: &mark {enum: [gap, outlier, match, slip]}, description: Only the items with this mark in some bid}
        - {name: order, in: query, schema: {enum: [item, spread]}, description: "With spread, those on which the bids differ by the most money come first"}
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
        - {name: column, in: query, schema: {type: integer, minimum: 0}, description: "The first of the twelve bids that are given, from 0"}
      responses:
        "200": {description: A part of the grid, content: {application/json: {schema: {$ref: "#/components/schemas/Levelling"}}}}
        default: *problem
  /tenants/{tenant}/purchases:
    get:
      operationId: listPurchases
      summary: Purchases, newest first
      parameters: [*tenants, {name: after, in: query, schema: {type: string}, description: The value of next from the page before}]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/PurchasePage"}}}}
        default: *problem
    post:
      operationId: startPurchase
      summary: Start a purchase, with any files. A file named case.yaml or case.json becomes its case
      parameters: [*tenant]
      requestBody:
        content:
          multipart/form-data:
            schema: {type: object, properties: {files: {type: array, items: {contentMediaType: application/octet-stream}}}}
      responses: {"201": *draft, default: *problem}
  /tenants/{tenant}/purchases/{purchase}:
    get:
      operationId: getPurchase
      summary: One purchase
      parameters: [*tenant, &purchase {name: purchase, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}]
      responses: *edited
    delete:
      operationId: deletePurchase
      summary: Remove a purchase's draft and files. Its runs stay
      parameters: [*tenant, *purchase]
      responses: {"204": {description: It is gone}, default: *problem}
  /tenants/{tenant}/purchases/{purchase}/files/{name}:
    get:
      operationId: getPurchaseFile
      summary: One of a purchase's files. A sealed one gives 403
      parameters: [*tenant, *purchase, &filename {name: name, in: path, required: true, schema: {type: string}}]
      responses: &attachment
        "200": {description: An attachment, content: {application/octet-stream: {}}}
        default: *problem
    put:
      operationId: putPurchaseFile
      summary: Add a file, or replace the one of that name. A deployment's API takes at most 4 MB
      parameters:
        - *tenant
        - *purchase
        - *filename
        - {name: use, in: query, schema: {enum: [quotation, tabulation, unused]}, description: "Without it, a reader decides; a deployment's API has none, and takes a quotation. An unused file is not read"}
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses: *edited
    delete:
      operationId: deletePurchaseFile
      summary: Remove a file, with the bid that it held
      parameters: [*tenant, *purchase, *filename]
      responses: *edited
  /tenants/{tenant}/purchases/{purchase}/score-sheet:
    get:
      operationId: getScoreSheet
      summary: A blank score sheet for one member of the panel. To use a filled one, put it as a file and name it in the case's score_sheets
      parameters: [*tenant, *purchase, {name: evaluator, in: query, required: true, schema: {type: string}}]
      responses: *attachment
  /tenants/{tenant}/purchases/{purchase}/case:
    get:
      operationId: getCase
      summary: The purchase's case file
      parameters: [*tenant, *purchase]
      responses: *attachment
    put:
      operationId: putCase
      summary: Replace the case file. One that lists no bids takes over the purchase's
      parameters: [*tenant, *purchase]
      requestBody: {required: true, content: {application/yaml: {}, application/json: {}}}
      responses: *edited
    patch:
      operationId: patchCase
      summary: Change some of the case, and keep the rest with its comments. What is then wrong is in problems
      parameters: [*tenant, *purchase]
      requestBody: {required: true, content: {application/merge-patch+json: {schema: {type: object}}}}
      responses: *edited
  /tenants/{tenant}/purchases/{purchase}/items:
    post:
      operationId: fillItems
      summary: Replace the items with rows from a spreadsheet, or with the lines of a bid
      parameters: [*tenant, *purchase, {name: from, in: query, schema: {type: string}, description: The name of the bid's file}]
      requestBody: {content: {text/tab-separated-values: {}}}
      responses: *edited
  /tenants/{tenant}/purchases/{purchase}/reading:
    post:
      operationId: tryReading
      summary: What a file comes to under a reading, with its cells. With no body, under the one that a run would use. It records nothing
      parameters:
        - *tenant
        - *purchase
        - *file
        - &readAs {name: use, in: query, schema: {enum: [quotation, tabulation]}, description: The file's present use unless given}
        - {name: table, in: query, schema: {type: integer}, description: "Which of the reading's tables the grid shows, from 0"}
        - {name: row, in: query, schema: {type: integer}, description: The grid's first row}
      requestBody: &reading {content: {application/json: {schema: {type: object, description: A bidproof/reading/1}}}}
      responses:
        "200": {description: The outcome, content: {application/json: {schema: {$ref: "#/components/schemas/Trial"}}}}
        default: *problem
    put:
      operationId: stateReading
      summary: Have a file read so. The next run keeps the reading as a profile. One by which no bid can be read gets 400
      parameters: [*tenant, *purchase, *file, *readAs]
      requestBody: *reading
      responses: *edited
  /tenants/{tenant}/purchases/{purchase}/source:
    get:
      operationId: getDraftSource
      summary: A part of one of a purchase's files, with nothing marked
      parameters: [*tenant, *purchase, {name: at, in: query, required: true, schema: {type: string}, description: The file's name}, *sheet, *row, *page]
      responses:
        "200": {description: The part, content: {application/json: {schema: {$ref: "#/components/schemas/Source"}}}}
        default: *problem
  /tenants/{tenant}/purchases/{purchase}/source.png:
    get:
      operationId: getDraftPicture
      summary: One page of such a file
      parameters: [*tenant, *purchase, *file, *sheet, *page]
      responses: {"200": *picture, default: *problem}
  /tenants/{tenant}/purchases/{purchase}/evaluations:
    post:
      operationId: evaluate
      summary: Start a batch whose run replaces the purchase's last, and keeps the answers that still apply
      parameters: [*tenant, *purchase]
      responses: {"202": *progress, default: *problem}
  /tenants/{tenant}/batches:
    post:
      operationId: submit
      summary: Evaluate a case, a tabulation, or proposals alone, which become a purchase. Only on bidproof serve; a deployment takes uploads
      parameters: [*tenant]
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                case: {contentMediaType: application/octet-stream, description: The case file or the tabulation}
                proposals: {type: array, items: {contentMediaType: application/octet-stream}}
                currency: {type: string}
                columns: {type: string, description: "ROLE=HEADER, one a line"}
                reading: {contentMediaType: application/json, description: "The tabulation's, as bidproof read --save writes it"}
                unread: &unread {enum: [ask, list], description: What becomes of prose that is left over}
                replaces: &replaces {type: string, description: The id of the run that this one corrects}
                opens: &opens {type: string, description: The id of the technical_ranked run whose prices this opens. Send the same case and files}
      responses:
        "202": *progress
        default: *problem
  /tenants/{tenant}/batches/{batch}:
    get:
      operationId: getBatch
      summary: Follow a batch
      parameters: [*tenant, {name: batch, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}]
      responses: {"200": *progress, default: *problem}
  /tenants/{tenant}/uploads:
    post:
      operationId: presign
      summary: Get a URL to PUT each file to, in the order given, within 15 minutes. Only over a bucket
      parameters: [*tenant]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Files"}}}}
      responses:
        "201": {description: The writes, content: {application/json: {schema: {$ref: "#/components/schemas/Tickets"}}}}
        default: *problem
    get:
      operationId: getUpload
      summary: Follow the batch that a presigned upload started
      parameters: [*tenant, {name: key, in: query, required: true, schema: {type: string}}]
      responses: {"200": *progress, default: *problem}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: A token from bidproof token}
    iam: {type: apiKey, in: header, name: Authorization, description: AWS Signature Version 4 for execute-api}
  schemas:
    ID: {type: string, pattern: "^[0-9a-f]{20}$"}
    Amount: {type: string, pattern: "^-?[0-9]+(\\.[0-9]+)?$"}
    Status: {enum: [recommended, needs_review, no_award, technical_ranked, invalid, failed]}
    Problem:
      type: object
      required: [message]
      properties: {message: &text {type: string}}
    Run:
      type: object
      description: The award is that of the last decision, or else the recommended one
      required: [run_id, batch_id, tenant, case_id, status, started, finished, decisions, model_tokens]
      properties:
        run_id: &id {$ref: "#/components/schemas/ID"}
        batch_id: *id
        tenant: *text
        case_id: *text
        description: *text
        status: {$ref: "#/components/schemas/Status"}
        started: &time {type: string, format: date-time}
        finished: *time
        bid_date: {type: string, format: date, description: Where the files give one}
        currency: *text
        currency_declared_by: {type: string, description: "Only in lists, where the files name no currency"}
        total: &amount {$ref: "#/components/schemas/Amount"}
        saving: *amount
        saving_against: {enum: [budget, estimate]}
        bids:
          type: array
          items:
            type: object
            required: [name, won]
            properties:
              name: *text
              same_as: {type: string, description: "Only in lists. The firm of which name was declared a spelling"}
              won: &yes {type: boolean}
              lost: &texts {type: array, items: *text}
              why: {type: string, description: "The first failure of a bid that lost, or what kept a lot from it"}
              price: *amount
              rank: {type: integer, description: An award in lots has none}
              lots: {type: integer, description: "How many it priced, of which price is the sum"}
              lots_won: {type: integer}
              awarded: *amount
        codes: *texts
        error: {type: object, required: [code, message], properties: {code: *text, message: *text}}
        decisions: &count {type: integer, minimum: 0}
        decision: *kind
        model_tokens: *count
        superseded: {type: boolean, description: "Only in lists. A later run replaces it; for a decided run, a later decided one"}
        damaged: {type: boolean, description: "Only in lists. The attestation does not list this summary, or a decision was changed or removed"}
    Line:
      type: object
      description: In the bid's own currency, before any discount
      required: [item, amount]
      properties:
        item: {type: integer, description: "Among the comparison's items, from 0; -1 for none"}
        unit_price: *amount
        amount: *amount
        stated: *amount
        outlier: *yes
        at: *text
        quoted:
          type: object
          required: [text]
          properties:
            text: {type: string, description: "The supplier's own quantity, unit and words"}
            working: {type: string, description: From its own price to the amount}
            match: {enum: [alike, proposed, answered, none, option]}
            question: {type: string, description: The id under which its item can be confirmed or changed}
            covers: {type: array, items: *count}
    Levelling:
      type: object
      description: Sums and the amounts of cells are after each bid's discount, in this currency and on this tax basis
      required: [tax_basis, items_listed, items, bids, marked, found, proposed, suppliers, rows]
      properties:
        currency: *text
        tax_basis: {enum: [net, gross]}
        items_listed: {type: boolean, description: "False where the items are the bids' own lines, so that no match can be changed"}
        items: *count
        bids: *count
        marked: {type: object, additionalProperties: *count, description: How many items have each mark}
        found: {type: integer, description: How many items the parameters keep}
        proposed: {type: integer, description: How many lines' items are in doubt}
        requirements: {type: array, items: {type: object, description: As in comparison.json}}
        suppliers:
          type: array
          items:
            type: object
            description: A bid as in comparison.json, without its lines and terms
            required: [id, name, itemised, comparable, sum, gaps, lowest]
            properties:
              id: *text
              name: *text
              source: *text
              currency: *text
              eligible: {type: [boolean, "null"]}
              rank: {type: [integer, "null"]}
              price: &known {type: [string, "null"]}
              evaluated_price: *known
              score: *known
              failures: &objects {type: array, items: {type: object}}
              tests: *objects
              working: *objects
              levelling: {type: object, description: What its lines were multiplied by, properties: {times: *amount, words: *texts}}
              itemised: *yes
              comparable: {type: boolean, description: "False where its lines cannot be levelled, and stand as quoted"}
              sum: *amount
              gaps: *count
              filled: {$ref: "#/components/schemas/Amount", description: "The sum with each gap at the other bids' median, which counts for nothing"}
              lowest: *count
              unmatched: &lines {type: array, items: {$ref: "#/components/schemas/Line"}}
              more_unmatched: *count
        rows:
          type: array
          items:
            type: object
            required: [item, id, quantity, counted, spread, cells]
            properties:
              {item: *count, id: *text, description: *text, quantity: *amount, unit: *text, lot: *text, alternate: *text, schedule: *text, counted: *yes,
               median: *amount, spread: *amount,
               cells: {type: array, description: One for each of suppliers, items: {type: object, properties:
                 {lines: *lines, amount: *amount, unit_price: *amount, median: *amount, covered_by: *count, marks: {type: array, items: *mark}, lowest: *yes, wins: *yes}}}}
    RunPage:
      type: object
      required: [runs]
      properties:
        runs: &runs {type: array, items: {$ref: "#/components/schemas/Run"}}
        next: *text
        damaged: {type: integer, description: "Records that cannot be read, or are not as they were signed"}
    ReleasePackage: {type: object, required: [uri, version, publishedDate, publisher, releases], description: "OCDS 1.1, with its bids and lots extensions"}
    Buyer:
      type: object
      properties:
        name: *text
        address: {type: string, description: Up to 8 lines}
        signatory: {type: string, description: Up to 8 lines}
        challenge_days: {type: integer, minimum: 0, maximum: 365, description: "Calendar days from the date of a letter; 0 states none"}
        ocid_prefix: *text
    Detail:
      type: object
      required: [run, summary, verification, decisions, files]
      properties:
        run: {$ref: "#/components/schemas/Run"}
        shared_inputs:
          type: array
          description: The inputs that hold other contracts' bids. other_contracts is 0 where the run did not count them
          items: {type: object, required: [name, other_contracts], properties: {name: *text, other_contracts: {type: integer}}}
        summary: {type: object, description: "The run's summary.json, which holds the result of bidproof run --json"}
        verification:
          type: [object, "null"]
          description: null for a run with no report
          required: [verified]
          properties:
            verified: *yes
            key_id: *text
            problems: *texts
            not_reproduced: {type: boolean, description: "Nothing was touched, but this release does not reach the outcome that another published"}
            differences: {type: array, items: *text, description: Details in which this release departs from the one that published the run}
            caution: {type: string, description: A doubt about the decisions that the store cannot settle}
        decisions: {type: array, items: {$ref: "#/components/schemas/Decision"}}
        files: *texts
    Choice:
      type: object
      required: [reason]
      properties:
        awards: {type: array, items: *text, description: "A supplier's id, or LOT=ID for each lot. LOT=- leaves one unawarded"}
        no_award: *yes
        reason: *text
        by: {type: string, description: Who decides. Only over a folder with no authentication}
        seen: {type: integer, description: "How many decisions the run had when you read it. With another number now, the answer is 409"}
    Reply:
      type: object
      required: [answers]
      properties:
        answers:
          type: array
          minItems: 1
          items:
            type: object
            required: [question, answer]
            properties:
              question: {type: string, description: An id from the questions of the run's summary}
              answer: {type: string, examples: [as_read, "add:12%", "set:24", "item:2", exclude]}
              reason: *text
        reason: {type: string, description: For each answer that has none of its own. exclude needs one}
        by: {type: string, description: Who answers. Only over a folder with no authentication}
    Asked:
      type: object
      required: [question, choices]
      properties:
        question: {type: object, description: As in the run's summary}
        choices:
          type: array
          items:
            type: object
            required: [answer]
            properties:
              answer: *text
              means: *text
              turning: {type: string, description: How far an answer that adds to a price must go before another bid leads}
              effect:
                type: object
                description: Absent for a choice that takes a value
                required: [status, leader, changes, open_questions, suppliers, summary]
                properties:
                  status: {$ref: "#/components/schemas/Status"}
                  leader: {type: [string, "null"]}
                  changes: {type: boolean, description: "Another bid would lead the award, or one of its lots"}
                  open_questions: *count
                  suppliers: {type: array, items: {type: object, description: As in the run's summary}}
                  summary: *text
    Trial:
      type: object
      required: [use, reading, grid]
      properties:
        use: {enum: [quotation, tabulation]}
        reading: {type: object, description: "The reading that was applied, or one to fill in"}
        failure: {type: string, description: Why no bid can be read so}
        proof: {type: object, properties: {products: *count, totals: *count, slips: *count, proven: *yes, totals_only: *yes, recognised: *yes}}
        contracts: {type: integer, description: How many a tabulation has. The bids and findings are those of the first}
        currency: *text
        bids: {type: array, items: {type: object, properties: {name: *text, lines: *count, price: {type: [string, "null"]}}}}
        findings: {type: array, items: {type: object, description: As in a run's review}}
        grid:
          type: object
          required: [sheets, sheet, columns, rows]
          properties:
            sheets: *texts
            sheet: *count
            columns: {type: array, items: {type: object, description: As in a reading}}
            rows: {type: array, items: {type: object, properties: {number: *count, at: *text, cells: *texts}}}
            earlier: {type: integer, description: The row to turn to}
            later: *count
            last: *count
    Source:
      type: object
      required: [file, sheets, sheet, kind, match]
      properties:
        file: *text
        caption: *text
        summed: {type: boolean, description: "The file does not print this price, so its first line is marked"}
        hasty: {type: boolean, description: "Only one page of a scan was read, and haste=false may place the mark better"}
        sheets: *texts
        sheet: *count
        kind: {enum: [grid, text, lines, pages]}
        match:
          enum: [exact, several, near, none]
          description: The marks are on the thing itself; on each place that it could be; on the cell or row that it was read from; or absent
        at: *text
        marked: {type: array, items: *text, description: The file's own words under the marks}
        around: {type: array, items: *text, description: "In a grid, the words that begin the mark's row and head its column"}
        page:
          type: object
          required: [number, of, width, height]
          description: Sizes are in points, and marks in ten-thousandths of the page from its top left corner
          properties:
            {number: *count, of: *count, width: *count, height: *count, type: *count,
             marks: {type: array, items: {type: object, properties: {page: *count, left: *count, top: *count, width: *count, height: *count}}}}
        tables:
          type: array
          items:
            type: object
            properties:
              letters: *texts
              rows:
                type: array
                items:
                  type: object
                  properties:
                    label: *text
                    heading: *yes
                    hidden: *yes
                    cells:
                      type: array
                      items:
                        type: object
                        description: Its words are text, mark and rest in a row
                        properties: {text: *text, mark: *text, rest: *text, marked: *yes, span: *count, figure: *yes, struck: *yes, hidden: *yes}
        asides:
          type: array
          description: Comments, hidden text and the like
          items: {type: object, properties: {text: *text, at: *text, hidden: *yes, marked: *yes}}
        earlier: {type: integer, description: The row to turn to}
        later: *count
    Decision:
      type: object
      required: [run_id, number, kind, awards, by, reason, at, digest]
      properties:
        run_id: *id
        number: *count
        kind: *kind
        awards: {type: object, additionalProperties: *text, description: "Each lot's supplier. * is a whole award"}
        by: *text
        reason: *text
        at: *time
        digest: *text
        key_id: *text
        warning: {type: string, description: "Only on a new decision, which stands although the store could not take its copy"}
    Tally:
      type: object
      required: [runs, recommended, needs_review, no_award, invalid, failed, decided, single_bid, awards, awards_unpriced, milliseconds, model_tokens, sums]
      properties:
        period: *text
        runs: *count
        recommended: *count
        needs_review: *count
        no_award: *count
        technical_ranked: *count
        invalid: *count
        failed: *count
        decided: *count
        single_bid: *count
        awards: *count
        awards_unpriced: {type: integer, description: "Awards with no currency or no known total, which are in no sum"}
        milliseconds: *count
        model_tokens: *count
        sums:
          type: array
          description: One for each currency
          items: &sum
            type: object
            required: [currency, awards, awarded, awards_with_baseline, baseline, saved]
            properties: {currency: *text, awards: *count, awarded: *amount, awards_with_baseline: *count, baseline: *amount, saved: *amount}
        no_currency: *sum
    Totals:
      type: object
      required: [total, periods]
      properties:
        total: {$ref: "#/components/schemas/Tally"}
        periods: {type: array, items: {$ref: "#/components/schemas/Tally"}}
    SupplierPage:
      type: object
      required: [suppliers, more]
      properties:
        more: *yes
        suppliers:
          type: array
          items:
            type: object
            required: [name, bids, wins, lost]
            properties:
              name: *text
              bids: *count
              wins: *count
              open: {type: integer, description: "Bids that have neither won nor lost, since their run waits for a person"}
              lost: {type: object, additionalProperties: *count}
    Declaration:
      type: object
      description: It is about a supplier or about runs, and takes the place of earlier ones about the same
      properties:
        supplier: {type: string, description: A bidder's whole name}
        same_as: {type: string, description: "The firm under which supplier is to count. Without it, supplier counts on its own again"}
        runs: {type: array, maxItems: 500, items: *id}
        currency: {type: string, description: "That of runs. Without it, they have none again"}
        by: {type: string, description: Who declares. Give it only over a folder with no authentication}
        at: {type: string, format: date-time, readOnly: true}
        schema: {const: bidproof/declaration/1, readOnly: true}
    Batch:
      type: object
      required: [batch_id, tenant, done, runs]
      properties:
        batch_id: *id
        tenant: *text
        purchase_id: *id
        done: *yes
        unknown:
          type: boolean
          description: Over a bucket, the deployment has not admitted this batch. If that lasts minutes, check the id and the tenant
        runs: *runs
    Purchase:
      type: object
      required: [purchase_id, tenant, case_id, changed, files, problems, evaluated, runs]
      properties:
        purchase_id: *id
        tenant: *text
        case_id: *text
        description: *text
        changed: *time
        files:
          type: array
          items:
            type: object
            required: [name, use]
            properties:
              name: *text
              use: {enum: [quotation, tabulation, supporting, unused]}
              missing: {type: boolean, description: "The case names it, and it was not sent"}
              size: *count
              sha256: *text
              found:
                type: object
                description: What a confined reader made of the file on its own
                properties:
                  supplier: *text
                  currency: *text
                  currency_sign: *text
                  failure: *text
                  contracts: {type: array, items: {type: object, properties: {id: *text, description: *text, bidders: *texts}}}
        proposed_currency: {type: string, description: "The case's, or else one that the files suggest. PATCH the case to use it"}
        problems:
          type: array
          description: What must be mended before it can be evaluated
          items: {type: object, required: [message], properties: {at: {type: string, examples: [items/0/quantity]}, line: *count, message: *text}}
        refused: {type: array, items: *text, description: Why the last change left some files out}
        evaluated: {type: boolean, description: The last batch was made of the purchase as it stands}
        batch_id: *id
        runs: *runs
    PurchasePage:
      type: object
      required: [purchases]
      properties: {purchases: {type: array, items: {$ref: "#/components/schemas/Purchase"}}, next: *id}
    Files:
      type: object
      description: A case must be named case.yaml, case.yml or case.json. Any other name is a tabulation
      required: [case]
      properties:
        case: &file {type: object, required: [name, size], properties: {name: *text, size: {type: integer, minimum: 1}}}
        proposals: {type: array, items: *file}
        currency: *text
        columns: {type: array, items: *text, description: ROLE=HEADER}
        reading: {type: object, description: "The tabulation's, as bidproof read --save writes it"}
        unread: *unread
        replaces: *replaces
        opens: *opens
    Tickets:
      type: object
      required: [key, puts]
      properties:
        key: *text
        puts:
          type: array
          items:
            type: object
            required: [name, url, headers]
            properties: {name: *text, url: *text, headers: {type: object, additionalProperties: *text}}
