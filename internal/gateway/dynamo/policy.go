package dynamo

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/bidproof/bidproof/internal/gateway/policy"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// A Revision is the policy as it was written. Version 0 means that there is none yet.
type Revision struct {
	Text    string
	Version int
	// Standard marks a policy that a deployment wrote, and that the next may therefore replace.
	Standard bool
}

// ErrChanged means that someone else has updated the policy.
var ErrChanged = errors.New("the policy has changed since it was read")

func policyKey() item { return item{"pk": text(deployment.PolicyPartition), "sk": text("CURRENT")} }

// Revision returns the policy's text, whether or not it is valid.
func (t *Table) Revision(ctx context.Context) (Revision, error) {
	out, err := t.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: &t.name, Key: policyKey(), ConsistentRead: new(true)})
	if err != nil {
		return Revision{}, fmt.Errorf("reading the policy from table %s: %w", t.name, err)
	}
	found := item(out.Item)
	if len(found) == 0 {
		return Revision{}, nil
	}
	version, err := found.number("version")
	standard, _ := found["standard"].(*types.AttributeValueMemberBOOL)
	return Revision{found.text("policy"), int(version), standard != nil && standard.Value}, err
}

// Policy returns the policy in force. A table without one gives an error.
func (t *Table) Policy(ctx context.Context) (*policy.Policy, error) {
	r, err := t.Revision(ctx)
	if err != nil {
		return nil, err
	} else if r.Version == 0 {
		return nil, fmt.Errorf("table %s holds no policy; run `make deploy` or `bidproof policy update`", t.name)
	}
	p, err := policy.Parse([]byte(r.Text))
	if err == nil {
		p.Version = r.Version
	}
	return p, err
}

// Update stores a valid policy, provided that the table holds the version just before it.
func (t *Table) Update(ctx context.Context, r Revision) error {
	if _, err := policy.Parse([]byte(r.Text)); err != nil {
		return err
	}
	next := policyKey()
	next["policy"], next["version"], next["standard"] = text(r.Text), number(int64(r.Version)), &types.AttributeValueMemberBOOL{Value: r.Standard}
	put := &dynamodb.PutItemInput{TableName: &t.name, Item: next, ConditionExpression: new("attribute_not_exists(pk)")}
	if r.Version != 1 {
		put.ConditionExpression, put.ExpressionAttributeNames = new("#version = :before"), map[string]string{"#version": "version"}
		put.ExpressionAttributeValues = item{":before": number(int64(r.Version - 1))}
	}
	_, err := t.client.PutItem(ctx, put)
	if _, lost := errors.AsType[*types.ConditionalCheckFailedException](err); !lost {
		return err
	}
	held, err := t.Revision(ctx)
	if err != nil || held == r { // the SDK's own retry may have lost to its first try
		return err
	}
	return fmt.Errorf("%w: it is at version %d, not %d", ErrChanged, held.Version, r.Version-1)
}
