package rollout

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"net/netip"
	"text/template"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bidproof/bidproof/deploy/manifest"
	"github.com/bidproof/bidproof/infra/internal/config"
	"github.com/bidproof/bidproof/internal/record/deployment"
)

// eksManifests are the objects that only a deployment on EKS has.
//
//go:embed eks.yaml.tmpl
var eksManifests string

func (r *Rollout) readingsNamespace() string { return r.Config.Named("readings") }

func (r *Rollout) supplierNamespace() string {
	return manifest.Values{Namespace: r.Config.Settings().Namespace}.SupplierNamespace()
}

// manifests returns every object in the order in which to apply it. Without images and outputs their names are still right.
func (r *Rollout) manifests(k *cluster, images map[string]string, out outputs) ([]*unstructured.Unstructured, error) {
	// S3's gateway endpoint has public addresses, so it is the routes that bound where HTTPS can go.
	anywhere := netip.MustParsePrefix("0.0.0.0/0")
	values := manifest.Values{
		Namespace: r.Config.Settings().Namespace, MaxJobs: r.Config.MaxJobs,
		DNS: anywhere, Egress: []manifest.Destination{{Range: anywhere, Port: 443}},
	}
	if network := k.described.KubernetesNetworkConfig; r.Config.Cluster.Create != nil && network != nil {
		var err error // Auto Mode answers DNS on each node, at an address in the range of Services
		if values.DNS, err = netip.ParsePrefix(aws.ToString(network.ServiceIpv4Cidr)); err != nil {
			return nil, err
		}
	}
	if port := r.Config.SupplierPort(); port != 443 && !r.Config.HasGateway() {
		values.Egress = append(values.Egress, manifest.Destination{Range: anywhere, Port: uint16(port)})
	}
	if r.Config.SupplierAPI == config.ReferenceSupplier {
		values.Supplier = &manifest.Supplier{Image: cmp.Or(images[supplierImage], "not-pushed"), Clients: anywhere}
	}
	common, err := manifest.Render(values)
	if err != nil {
		return nil, err
	}
	stream := bytes.NewBuffer(append(common, '\n'))
	if err := template.Must(template.New("eks").Parse(eksManifests)).Execute(stream, struct {
		Name, ReadingsNamespace, NodeRole, SecurityGroup, Architecture string
		Subnets                                                        []string
		SupplierNamespace, Service, TargetGroup                        string
		Port                                                           int
	}{
		r.Config.Name, r.readingsNamespace(), r.Config.Named("node"), out[config.OutputSecurityGroup], deployment.GuestArchitecture,
		out.workerSubnets(),
		r.supplierNamespace(), manifest.SupplierName, out[config.OutputSupplierTargetGroup], manifest.SupplierPort,
	}); err != nil {
		return nil, err
	}
	return decodeObjects(stream.Bytes())
}

func (r *Rollout) applyManifests(ctx context.Context, k *cluster, images map[string]string, out outputs) error {
	// A new cluster gets its runtime class, and honours its access entries, a little after it is active.
	var last error
	if err := await(ctx, "the runtime class "+deployment.RuntimeClass, 10*time.Minute, func(ctx context.Context) (bool, error) {
		_, last = k.Resource(runtimeClasses).Get(ctx, deployment.RuntimeClass, metav1.GetOptions{})
		if apierrors.IsNotFound(last) || apierrors.IsUnauthorized(last) || apierrors.IsForbidden(last) {
			return false, nil
		}
		return last == nil, last
	}); err != nil {
		return fmt.Errorf("%w; check that this machine is in api_access and that the Region has Nitro Sandboxes (last answer: %w)", err, last)
	}
	objects, err := r.manifests(k, images, out)
	if err != nil {
		return err
	}
	if r.Config.SupplierAPI != config.ReferenceSupplier {
		if err := r.removeNamespace(ctx, k, r.supplierNamespace()); err != nil {
			return err
		}
	} else if objects, err = r.withSupplierSecret(ctx, k, objects, out[config.OutputSupplierHost]); err != nil {
		return err
	}
	return r.apply(ctx, k, objects)
}

// removeNamespace leaves one that is not the deployment's.
func (r *Rollout) removeNamespace(ctx context.Context, k *cluster, name string) error {
	found, err := k.core.Namespaces().Get(ctx, name, metav1.GetOptions{})
	if err == nil && found.Labels[config.OwnerTag] == r.Config.Name {
		err = k.core.Namespaces().Delete(ctx, name, metav1.DeleteOptions{})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
