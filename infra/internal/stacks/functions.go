package stacks

import (
	"path/filepath"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awseksv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	"github.com/aws/jsii-runtime-go"

	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/statemachine"
)

func (p *pipeline) addFunctions() {
	launch := p.functionGroup(deployment.Launch)
	p.clusterGroup.AddIngressRule(launch, awsec2.Port_HTTPS(), new("The launch function"), nil)
	p.groups[deployment.Launch] = launch

	calls := p.calls()
	for _, f := range p.settings.Functions() {
		p.functions[f.Name] = p.addFunction(f, calls[f.Name])
	}
	awseksv2.NewCfnAccessEntry(p.Stack, new("LauncherAccess"), &awseksv2.CfnAccessEntryProps{
		ClusterName: p.clusterName, PrincipalArn: p.functions[deployment.Launch].Role().RoleArn(),
		KubernetesGroups: jsii.Strings(deployment.LauncherGroup),
	})
}

func (p *pipeline) functionGroup(part deployment.Part) awsec2.SecurityGroup {
	group := p.securityGroup(string(part))
	group.AddEgressRule(awsec2.Peer_AnyIpv4(), awsec2.Port_HTTPS(), new("HTTPS"), nil)
	return group
}

// addFunction gives f a role of its own, which allows its calls and what Lambda does on its behalf.
func (p *pipeline) addFunction(f deployment.Function, statements []statement) awslambda.Function {
	name, environment := string(f.Name), map[string]*string{}
	for key, value := range p.settings.Environment(f.Name) {
		environment[key] = &value
	}
	logs := p.logGroup(name)
	props := &awslambda.FunctionProps{
		FunctionName: new(p.cfg.Named(name)), Runtime: awslambda.Runtime_PROVIDED_AL2023(), Architecture: awslambda.Architecture_ARM_64(),
		Handler: new("bootstrap"), Code: awslambda.Code_FromAsset(new(filepath.Join(p.artifacts.Functions, name)), nil),
		Timeout: duration(f.Timeout), MemorySize: number(f.MemoryMB), Environment: &environment, LogGroup: logs,
	}
	statements = append(statements, allow("logs:CreateLogStream logs:PutLogEvents", *logs.LogGroupArn()))
	for _, q := range f.Queues {
		statements = append(statements, allow("sqs:ReceiveMessage sqs:DeleteMessage sqs:GetQueueAttributes", *p.queues[q].QueueArn()))
	}
	if group, ok := p.groups[f.Name]; ok {
		props.Vpc, props.VpcSubnets, props.SecurityGroups = p.vpc, p.services, &[]awsec2.ISecurityGroup{group}
		const interfaces = "ec2:CreateNetworkInterface ec2:DescribeNetworkInterfaces ec2:DescribeSubnets " +
			"ec2:DeleteNetworkInterface ec2:AssignPrivateIpAddresses ec2:UnassignPrivateIpAddresses"
		statements = append(statements,
			allow(interfaces, "*").because("Lambda needs these on every resource to join a VPC. The function's own code is denied them."),
			deny(interfaces, "*").when("ArnEquals", "lambda:SourceFunctionArn", p.cfg.ARN("lambda", "function:"+*props.FunctionName)))
	}
	role := p.role(name, service("lambda"), statements...)
	props.Role = fixed(role)
	function := awslambda.NewFunction(p.Stack, new(name+"Function"), props)
	for _, q := range f.Queues {
		function.AddEventSourceMapping(new(string(q)), &awslambda.EventSourceMappingOptions{
			EventSourceArn: p.queues[q].QueueArn(), BatchSize: number(f.BatchSize), MaxConcurrency: number(f.Concurrency), ReportBatchItemFailures: new(true),
		})
	}
	return function
}

func (p *pipeline) addStateMachine() {
	arn := func(part deployment.Part) string { return *p.functions[part].FunctionArn() }
	work := p.queues[deployment.WorkQueue]
	called := statemachine.Resources{
		Partition: "aws", WorkQueueURL: *work.QueueUrl(),
		Admit: arn(deployment.Admit), Correlate: arn(deployment.Correlate), Gates: arn(deployment.Gates), Publish: arn(deployment.Publish),
	}
	role := p.role("states", service("states").WithConditions(&object{"ArnEquals": object{"aws:SourceArn": p.settings.StateMachine}}),
		allow("lambda:InvokeFunction", called.Admit, called.Correlate, called.Gates, called.Publish),
		allow("sqs:SendMessage", *work.QueueArn()))
	machine := awsstepfunctions.NewCfnStateMachine(p.Stack, new("StateMachine"), &awsstepfunctions.CfnStateMachineProps{
		StateMachineName: &p.cfg.Name, RoleArn: role.RoleArn(), DefinitionString: new(called.Render()),
	})
	suppress(machine, "SF1", "A Standard workflow keeps its whole history for 90 days, and logging it needs logs:* on every resource.")
	suppress(machine, "SF2", "The work happens in a pod that X-Ray cannot follow. Every log line carries the run's id instead.")
}

func (p *pipeline) logGroup(what string) awslogs.LogGroup {
	return p.namedLogGroup(what, "/"+p.cfg.Name+"/"+what)
}

func (p *pipeline) namedLogGroup(id, name string) awslogs.LogGroup {
	props := &awslogs.LogGroupProps{LogGroupName: &name, Retention: awslogs.RetentionDays_THREE_MONTHS, RemovalPolicy: awscdk.RemovalPolicy_DESTROY}
	if p.dataKey != nil {
		props.EncryptionKey = p.dataKey
	}
	return awslogs.NewLogGroup(p.Stack, new(id+"Logs"), props)
}
