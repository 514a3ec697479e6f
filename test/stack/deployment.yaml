# The deployment that the stack runs. Timers are long, so that a busy machine trips none of them,
# apart from the two that tests wait out.
account: "123456789012"
region: us-east-1
cluster:
  existing:
    name: stack
    vpc: vpc-0123456789abcdef0
    subnets: [subnet-0123456789abcdef0, subnet-0123456789abcdef1]
    security_group: sg-0123456789abcdef0
    no_vm: true
model: bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0
supplier_api: https://10.88.0.1
max_jobs: 8
tenant_limit: 4
tenants:
  busy: {limit: 2}
  acme: {}
  globex: {}
  initech: {}
  envelopes: {}
worker: {cpu: 100m, memory: 512Mi}
timers: {source_wait: 30s, pull: 2s}
