package stacks

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssqs"

	"github.com/bidproof/bidproof/internal/record/deployment"
)

func liveQueues() []deployment.Queue {
	return []deployment.Queue{deployment.IntakeQueue, deployment.WorkQueue, deployment.EndedQueue}
}

func (p *pipeline) addMessaging() {
	for _, q := range liveQueues() {
		fifo := q == deployment.WorkQueue
		dead := p.addQueue(q.DeadLetters(), fifo, nil)
		p.addQueue(q, fifo, &awssqs.DeadLetterQueue{Queue: dead, MaxReceiveCount: number(deployment.MaxReceives)})
	}

	starts := []any{object{"prefix": deployment.TabulationsDir + "/"}, object{"prefix": deployment.AnswersDir + "/"}}
	for _, name := range deployment.CaseFiles() {
		starts = append(starts, object{"wildcard": deployment.CasesDir + "/*/" + name})
	}
	p.addRule(deployment.IntakeQueue, "aws.s3", "Object Created", object{
		"bucket": object{"name": []string{p.settings.InboxBucket}}, "object": object{"key": starts},
	})
	p.addRule(deployment.EndedQueue, "aws.states", "Step Functions Execution Status Change", object{
		"stateMachineArn": []string{p.settings.StateMachine}, "status": deployment.EndedStatuses(),
	})

	key := p.dataKey
	if key == nil {
		key = awskms.Alias_FromAliasName(p.Stack, new("TopicKey"), new("alias/aws/sns"))
	}
	p.settings.Topic = *p.addTopic("runs", key).TopicArn()
}

func (p *pipeline) addQueue(q deployment.Queue, fifo bool, dead *awssqs.DeadLetterQueue) awssqs.Queue {
	props := &awssqs.QueueProps{
		QueueName: new(p.cfg.Named(string(q))), DeadLetterQueue: dead, RetentionPeriod: duration(14 * day),
		EnforceSSL: new(true), Encryption: awssqs.QueueEncryption_SQS_MANAGED,
	}
	if fifo {
		props.QueueName, props.Fifo, props.ContentBasedDeduplication = new(*props.QueueName+".fifo"), new(true), new(true)
	}
	if p.dataKey != nil {
		props.Encryption, props.EncryptionMasterKey = awssqs.QueueEncryption_KMS, p.dataKey
	}
	for _, f := range p.settings.Functions() {
		if slices.Contains(f.Queues, q) {
			props.VisibilityTimeout = duration(f.Visibility())
		}
	}
	p.queues[q] = awssqs.NewQueue(p.Stack, new(string(q)+"Queue"), props)
	return p.queues[q]
}

// addRule sends each matching event, whole, to q. One that cannot be delivered becomes q's dead letter.
func (p *pipeline) addRule(q deployment.Queue, source, detailType string, detail object) {
	name, queue, dead := p.cfg.Named(string(q)), p.queues[q], p.queues[q.DeadLetters()]
	awsevents.NewCfnRule(p.Stack, new(string(q)+"Rule"), &awsevents.CfnRuleProps{
		Name:         &name,
		EventPattern: object{"source": []string{source}, "detail-type": []string{detailType}, "detail": detail},
		Targets: []any{&awsevents.CfnRule_TargetProperty{
			Id: new(string(q)), Arn: queue.QueueArn(), DeadLetterConfig: &awsevents.CfnRule_DeadLetterConfigProperty{Arn: dead.QueueArn()},
		}},
	})
	for _, target := range []awssqs.Queue{queue, dead} {
		send := allow("sqs:SendMessage", *target.QueueArn()).when("ArnEquals", "aws:SourceArn", p.cfg.ARN("events", "rule/"+name))
		target.AddToResourcePolicy(send.to(service("events")))
	}
}

func (p *pipeline) addTopic(what string, key awskms.IKey) awssns.Topic {
	return awssns.NewTopic(p.Stack, new(what+"Topic"), &awssns.TopicProps{TopicName: new(p.cfg.Named(what)), MasterKey: key, EnforceSSL: new(true)})
}
