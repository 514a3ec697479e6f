package stacks

import (
	"slices"
	"strconv"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

const gateway = "gateway"

// addGateway runs the workers' only way out in the subnets that have a route, behind a load balancer that passes TLS through.
func (p *pipeline) addGateway() {
	if !p.cfg.HasGateway() {
		p.callers = p.clusterGroup
		return
	}
	p.addGatewayTable()
	p.addSecret("TokenSecret", p.settings.TokenSecret(), "The key of the runs' tokens, and the gateway's authority", true)
	p.addSecret("TLSSecret", p.settings.TLSSecret(), "The gateway's certificate and its key", false)

	front, tasks := p.securityGroup("gateway-front"), p.securityGroup(gateway)
	front.Connections().AllowFrom(p.clusterGroup, awsec2.Port_HTTPS(), new("Workers"))
	front.Connections().AllowTo(tasks, awsec2.Port_Tcp(number(deployment.GatewayPort)), new("The gateway"))
	for _, port := range slices.Compact([]int{443, p.cfg.SupplierPort()}) {
		tasks.AddEgressRule(awsec2.Peer_AnyIpv4(), awsec2.Port_Tcp(number(port)), new("AWS, and what the policy allows"), nil)
	}
	p.callers = tasks

	b := p.addBalancer("Gateway", front, deployment.GatewayPort, nil)
	p.settings.Gateway = *b.host + ":443"

	// The listener must have taken the target group, and a task needs its route from the start.
	var subnets []*string
	needs := []constructs.IDependable{b.listener}
	for _, subnet := range *p.services.Subnets {
		subnets, needs = append(subnets, subnet.SubnetId()), append(needs, subnet.InternetConnectivityEstablished())
	}
	resource(p.Stack, "GatewayService", "AWS::ECS::Service", object{
		"Cluster":        resource(p.Stack, "GatewayCluster", "AWS::ECS::Cluster", object{"ClusterName": p.cfg.Named(gateway)}).Ref(),
		"TaskDefinition": p.addGatewayTask(), "LaunchType": "FARGATE", "DesiredCount": 2, "HealthCheckGracePeriodSeconds": 60,
		"DeploymentConfiguration": object{"DeploymentCircuitBreaker": object{"Enable": true, "Rollback": true}},
		"LoadBalancers":           []object{{"ContainerName": gateway, "ContainerPort": deployment.GatewayPort, "TargetGroupArn": b.targets.TargetGroupArn()}},
		"NetworkConfiguration": object{"AwsvpcConfiguration": object{
			"AssignPublicIp": "DISABLED", "Subnets": subnets, "SecurityGroups": []*string{tasks.SecurityGroupId()},
		}},
	}).Node().AddDependency(needs...)
}

func (p *pipeline) addGatewayTable() {
	key := func(name, kind string) object { return object{"AttributeName": name, "KeyType": kind} }
	text := func(name string) object { return object{"AttributeName": name, "AttributeType": "S"} }
	properties := object{
		"TableName": p.settings.GatewayTable(), "BillingMode": "PAY_PER_REQUEST",
		"KeySchema": []object{key("pk", "HASH"), key("sk", "RANGE")}, "AttributeDefinitions": []object{text("pk"), text("sk")},
		"TimeToLiveSpecification":          object{"AttributeName": "expires", "Enabled": true},
		"PointInTimeRecoverySpecification": object{"PointInTimeRecoveryEnabled": true},
	}
	if p.dataKey != nil {
		properties["SSESpecification"] = object{"SSEEnabled": true, "SSEType": "KMS", "KMSMasterKeyId": p.dataKey.KeyArn()}
	}
	resource(p.Stack, "GatewayTable", "AWS::DynamoDB::Table", properties)
}

// addGatewayTask returns the task definition. The gateway can read its policy, and cannot change it.
func (p *pipeline) addGatewayTask() *string {
	s, logs := p.settings, p.logGroup(gateway)
	ecs := service("ecs-tasks").WithConditions(&object{"StringEquals": object{"aws:SourceAccount": p.cfg.Account}})
	own := p.role(gateway, ecs, slices.Concat(
		p.inTable("dynamodb:GetItem", deployment.PolicyPartition),
		p.inTable("dynamodb:PutItem dynamodb:UpdateItem", deployment.TenantPartition+"*", deployment.StrangerPartition),
		p.readSecret(s.TokenSecret()), p.readSecret(s.TLSSecret()), p.readSecret(s.SupplierSecret), p.invokeModel(),
		[]statement{allow("secretsmanager:GetSecretValue", p.cfg.ARN("secretsmanager", "secret:"+s.Name+"/keys/*")).
			because("The operator names the secrets of other keyed APIs, under this prefix.")},
	)...)
	starter := p.role("gateway-start", ecs,
		allow("ecr:GetAuthorizationToken", "*").because("This action takes no resource."),
		allow("ecr:BatchCheckLayerAvailability ecr:BatchGetImage ecr:GetDownloadUrlForLayer", p.cfg.ARN("ecr", "repository/"+p.cfg.Repository(gateway))),
		allow("logs:CreateLogStream logs:PutLogEvents", *logs.LogGroupArn()))
	return resource(p.Stack, "GatewayTask", "AWS::ECS::TaskDefinition", object{
		"Family": p.cfg.Named(gateway), "RequiresCompatibilities": []string{"FARGATE"}, "NetworkMode": "awsvpc", "Cpu": "256", "Memory": "512",
		"RuntimePlatform": object{"CpuArchitecture": "ARM64", "OperatingSystemFamily": "LINUX"},
		"TaskRoleArn":     own.RoleArn(), "ExecutionRoleArn": starter.RoleArn(),
		"ContainerDefinitions": []object{{
			"Name": gateway, "Image": p.image(gateway), "StopTimeout": 120,
			"Command":      []string{"-deployment", s.Name, "-listen", ":" + strconv.Itoa(deployment.GatewayPort)},
			"Environment":  []object{{"Name": "AWS_REGION", "Value": p.cfg.Region}},
			"PortMappings": []object{{"ContainerPort": deployment.GatewayPort}},
			"LogConfiguration": object{"LogDriver": "awslogs", "Options": object{
				"awslogs-group": logs.LogGroupName(), "awslogs-region": p.cfg.Region, "awslogs-stream-prefix": gateway,
			}},
			"ReadonlyRootFilesystem": true, "LinuxParameters": object{"Capabilities": object{"Drop": []string{"ALL"}}},
		}},
	}).Ref()
}

// inTable allows actions on some partitions of the gateway's table. Scan has no key to test, so it must never be among them.
func (p *pipeline) inTable(actions string, partitions ...string) []statement {
	if !p.cfg.HasGateway() {
		return nil
	}
	table := p.cfg.ARN("dynamodb", "table/"+p.settings.GatewayTable())
	return []statement{allow(actions, table).when("ForAllValues:StringLike", "dynamodb:LeadingKeys", partitions...)}
}

// mintTokens is the launcher's share of the gateway.
func (p *pipeline) mintTokens() []statement {
	if !p.cfg.HasGateway() {
		return nil
	}
	return p.readSecret(p.settings.TokenSecret())
}
