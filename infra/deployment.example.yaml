# Copy to deployment.yaml in the repository's root; see docs/deploy.md. Every key is here, and an unknown one is an error.
schema: bidproof/infra/1
name: bidproof # starts every name, and is the Kubernetes namespace. Unique in the account; a new name is a new deployment
account: "123456789012"
region: us-east-1 # commercial Regions only

cluster:
  create:
    admins: [arn:aws:iam::123456789012:role/Admin] # IAM roles or users; must include whoever runs `make deploy`
    api_access: [203.0.113.7/32] # the public ranges that they connect from
    # version: "1.37"
    # cidr: 10.60.0.0/16
    # By default, the account's first two zones that offer every endpoint and that EKS allows; `make synth` shows a and b.
    # A deployed VPC keeps its zones: to move it, run `make destroy` first, which keeps the reports.
    # zones: [us-east-1a, us-east-1b]
  # existing:
  #   name: platform
  #   vpc: vpc-0123456789abcdef0
  #   subnets: [subnet-0123456789abcdef0, subnet-0123456789abcdef1] # private, with a route to AWS's APIs and the supplier API
  #   security_group: sg-0123456789abcdef0 # the cluster security group
  #   s3_endpoint: vpce-0123456789abcdef0 # optional: the worker's credentials then work only through it
  #   no_vm: false # true accepts a runtime class that is no VM: a privileged pod on a shared kernel, as every report then says

# The id or ARN of a model or an inference profile, or none. Outside the US, use your geography's profile.
model: bedrock:us.anthropic.claude-sonnet-5-5
api: iam # or tokens: how callers of the API prove who they are
supplier_api: none # or the https:// URL of your own; or reference, which knows only the demo case

# With neither a model nor a supplier API there is no gateway.
# gateway:
#   enabled: true # with false the pod holds the supplier key and calls Bedrock itself, and on a new cluster reaches no API outside the VPC
#   internal_ranges: [10.20.0.0/16] # where a private supplier API or Bedrock endpoint is; `reference` on an existing cluster needs the VPC's

# worker: {cpu: "1", memory: 2Gi} # the size of each Job's VM
max_jobs: 10 # Jobs at once, 2 to 1000; a case or a tabulation is one Job
# tenant_limit: 8 # Jobs at once for one tenant; by default four fifths of max_jobs. At max_jobs, one tenant can hold up the others

# A tenant's name is up to 32 lower-case letters, digits and hyphens. Without this key there is only `default`.
# Its submitters may assume its IAM role; with none listed, anyone whom the account's IAM policies allow may.
# tenants:
#   acme: {limit: 2, submitters: [arn:aws:iam::123456789012:role/AcmeBuyers]}

# From worker down, each must be shorter than the next, so that the one which can name the cause fires first.
# timers:
#   source_wait: 5m # the arrival of proposals; then the case is invalid
#   pull: 2m # failures to pull the image
#   worker: 10m # the work in the pod; then its unfinished cases fail
#   job: 13m # the Job, with its wait for a place and a node
#   launch: 15m # the launch function; then its message returns to the queue
#   visibility: 16m # a killed launcher's hold on its message (six times launch, if it died before telling SQS); the next adopts its Job
#   job_ttl: 1h # how long a finished Job is kept
#   state: 24h # one try of the work step, with its time in the queue; then the execution fails

# alarm_emails: [operations@example.com] # each must confirm its subscription

controls:
  # The VPC resolves only AWS's names, the supplier API's and those in dns_allow. Without it a worker can send data out in DNS queries.
  # Needs cluster.create. $0.60 a million queries.
  dns_firewall: false
  # dns_allow: [example.com]

  # One KMS key of your own encrypts the buckets, queues, topics, secrets, logs and the gateway's table. It cannot be turned off again.
  # Readers of reports need kms:Decrypt on it, and deleting it loses every report. $1 a month, and $0.03 for 10,000 requests.
  customer_key: false

  # A trail records each access to an object in the three buckets. A Region allows five trails. About $0.10 for 1,000 cases.
  cloudtrail: false

  # GuardDuty, with S3, EKS audit log and Lambda protection; each deployment turns its other features off, but for Runtime Monitoring
  # that you turned on. Refused if the Region has a detector already, and turned off by `make destroy`. Priced by the account's volume.
  guardduty: false

  # WAF on the API: AWS's lists of bad addresses and inputs, and 2,000 requests in five minutes for all callers behind one address.
  # $8 a month, and $0.60 a million requests.
  waf: false

  # Nobody can delete a report for this long, not even the root user. It cannot be turned off, or shortened for reports already written.
  object_lock_days: 0
