// Command supplier is the reference supplier API.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/bidproof/bidproof/internal/gateway/supplierapi"
	"github.com/bidproof/bidproof/internal/record/strictjson"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8443", "address to listen on")
	secrets := flag.String("secrets", "/etc/supplier", "folder that holds tls.crt, tls.key, api-key and audit-key")
	catalogue := flag.String("catalogue", "", `JSON file of {"CASE or *": {"SUPPLIER": true}}; default: the demo case`)
	flag.Parse()
	if err := serve(*listen, *secrets, *catalogue); err != nil {
		fmt.Fprintln(os.Stderr, "supplier:", err)
		os.Exit(1)
	}
}

func readCatalogue(file string) (catalogue supplierapi.Catalogue, _ error) {
	if file == "" {
		return supplierapi.DemoCatalogue(), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if err := strictjson.Decode(data, &catalogue); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return catalogue, nil
}

func serve(address, secrets, catalogueFile string) error {
	catalogue, err := readCatalogue(catalogueFile)
	secret := func(name string) string {
		data, readErr := os.ReadFile(filepath.Join(secrets, name))
		err = errors.Join(err, readErr)
		return strings.TrimSpace(string(data))
	}
	apiKey, auditKey, certificate, key := secret("api-key"), secret("audit-key"), secret("tls.crt"), secret("tls.key")
	if err != nil {
		return err
	}
	api := supplierapi.NewServer(apiKey, auditKey, catalogue)
	api.Log = slog.New(slog.NewJSONHandler(os.Stdout, nil))
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server, err := supplierapi.Serve(listener, api, []byte(certificate), []byte(key))
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	<-ctx.Done()
	return server.Shutdown(context.Background())
}
