// Package dynamo keeps the gateway's policy, log and budgets in one DynamoDB table. Every read is consistent.
package dynamo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/bidproof/bidproof/internal/gateway/ledger"
	"github.com/bidproof/bidproof/internal/gateway/token"
	"github.com/bidproof/bidproof/internal/record/deployment"
	"github.com/bidproof/bidproof/internal/record/ident"
)

// retention is how long a record is kept. It outlasts the 14 days in which an execution can be redriven.
const retention = 90 * 24 * time.Hour

// A Table has the string keys pk and sk, and drops an item at the time in its attribute expires.
type Table struct {
	client *dynamodb.Client
	name   string
}

// New returns the table of that name.
func New(cfg aws.Config, name string) *Table { return &Table{dynamodb.NewFromConfig(cfg), name} }

type item map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func (i item) text(name string) string {
	if s, ok := i[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func (i item) number(name string) (int64, error) {
	if n, ok := i[name].(*types.AttributeValueMemberN); ok {
		return strconv.ParseInt(n.Value, 10, 64)
	}
	return 0, fmt.Errorf("the item has no number %s", name)
}

// partition holds all that is one tenant's. A request with a bad token has no tenant.
func partition(tenant ident.Tenant) types.AttributeValue {
	if tenant == "" {
		return text(deployment.StrangerPartition)
	}
	return text(deployment.TenantPartition + string(tenant))
}

// prefix starts the sort keys of one kind of item in a scope.
func prefix(kind string, s ledger.Scope) string {
	if s.Tenant == "" {
		return kind + "#"
	}
	return fmt.Sprintf("%s#%s#%d#%s#", kind, s.Batch, s.Attempt, s.Run)
}

func runsPrefix(batch ident.ID) string { return "RUN#" + string(batch) + "#" }

// Write stores a record under a key of its own, which a retry by the SDK writes again.
// A tabulation's run is also noted apart, so that each of its neighbours can learn of it without reading its records.
func (t *Table) Write(ctx context.Context, r ledger.Record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	put := func(key string, i item) error {
		i["pk"], i["sk"], i["expires"] = partition(r.Tenant), text(key), number(r.Time.Add(retention).Unix())
		_, err := t.client.PutItem(ctx, &dynamodb.PutItemInput{TableName: &t.name, Item: i})
		return err
	}
	if r.OfTabulation() {
		if err := put(runsPrefix(r.Batch)+string(r.Run), item{}); err != nil {
			return err
		}
	}
	return put(prefix("LOG", r.Scope)+r.Time.UTC().Format("2006-01-02T15:04:05.000000Z")+"#"+rand.Text(), item{"record": text(string(data))})
}

// Read returns the records of a scope, oldest first, and reads no others.
func (t *Table) Read(ctx context.Context, scope ledger.Scope) ([]ledger.Record, error) {
	found, err := t.query(ctx, scope.Tenant, prefix("LOG", scope))
	records := make([]ledger.Record, len(found))
	for n, i := range found {
		if err := json.Unmarshal([]byte(i.text("record")), &records[n]); err != nil {
			return nil, fmt.Errorf("record %s: %w", i.text("sk"), err)
		}
	}
	return records, err
}

// Runs returns the runs of a tabulation that were allowed a call in any attempt, in order.
func (t *Table) Runs(ctx context.Context, tenant ident.Tenant, batch ident.ID) (runs []ident.ID, _ error) {
	found, err := t.query(ctx, tenant, runsPrefix(batch))
	for _, i := range found {
		runs = append(runs, ident.ID(strings.TrimPrefix(i.text("sk"), runsPrefix(batch))))
	}
	return runs, err
}

func (t *Table) query(ctx context.Context, tenant ident.Tenant, prefix string) (found []item, _ error) {
	pages := dynamodb.NewQueryPaginator(t.client, &dynamodb.QueryInput{
		TableName: &t.name, ConsistentRead: new(true), KeyConditionExpression: new("pk = :pk AND begins_with(sk, :prefix)"),
		ExpressionAttributeValues: item{":pk": partition(tenant), ":prefix": text(prefix)},
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, i := range page.Items {
			found = append(found, i)
		}
	}
	return found, nil
}

// Spend counts in the table, so that all the gateway's tasks draw on one budget.
func (t *Table) Spend(ctx context.Context, g token.Grant, more token.Usage) (token.Usage, error) {
	out, err := t.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: &t.name, Key: item{"pk": partition(g.Tenant), "sk": text(prefix("SPENT", ledger.ScopeOf(g)))}, ReturnValues: types.ReturnValueAllNew,
		UpdateExpression:          new("ADD #requests :requests, #bytes :bytes SET #expires = :expires"),
		ExpressionAttributeNames:  map[string]string{"#requests": "requests", "#bytes": "bytes", "#expires": "expires"},
		ExpressionAttributeValues: item{":requests": number(more.Requests), ":bytes": number(more.Bytes), ":expires": number(g.Expires.Add(retention).Unix())},
	})
	if err != nil {
		return token.Usage{}, err
	}
	requests, requestsErr := item(out.Attributes).number("requests")
	bytes, bytesErr := item(out.Attributes).number("bytes")
	return token.Usage{Requests: requests, Bytes: bytes}, errors.Join(requestsErr, bytesErr)
}
