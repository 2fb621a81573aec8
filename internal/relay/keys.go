package relay

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

const maxKeyFileBytes = 1 << 20

// keyFiles are the paths of a client's TLS files. Any may be empty.
type keyFiles struct {
	CA   string `yaml:"ca_file"`
	Cert string `yaml:"cert_file"`
	Key  string `yaml:"key_file"`
}

// keyPEM is what those files hold.
type keyPEM struct{ ca, cert, key string }

// pkiDirs are the only directories that keys for upstreams are read from.
type pkiDirs []string

func (dirs pkiDirs) readKeys(files keyFiles) (pem keyPEM, err error) {
	pem.ca, err = dirs.read(files.CA)
	if err != nil {
		return pem, err
	}
	pem.cert, err = dirs.read(files.Cert)
	if err != nil {
		return pem, err
	}
	pem.key, err = dirs.read(files.Key)
	return pem, err
}

// read judges a path by where its symlinks lead, since a pod may name any path.
func (dirs pkiDirs) read(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	if len(dirs) == 0 {
		return "", fmt.Errorf("%s is not read without --relay.pki-dir; pass its directory", path)
	}
	resolved, err := resolvePath(path)
	if err != nil {
		return "", fmt.Errorf("cannot find %s: %w; mount its directory at the same path, and pass it as --relay.pki-dir", path, err)
	}
	for _, dir := range dirs {
		dir, err = resolvePath(dir)
		if err != nil {
			continue // a preset may name directories that this host lacks
		}
		if name, err := filepath.Rel(dir, resolved); err == nil && filepath.IsLocal(name) {
			content, err := readWithin(dir, name)
			if err != nil {
				return "", fmt.Errorf("cannot read %s as user %d: %w; check the file, its owner and its mode", path, os.Geteuid(), err)
			}
			return content, nil
		}
	}
	return "", fmt.Errorf("%s lies outside --relay.pki-dir; if the relay should read it, add --relay.pki-dir=%s", path, filepath.Dir(resolved))
}

func resolvePath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// readWithin cannot be led out of dir by a symlink that appears after the path was judged.
func readWithin(dir, name string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO would block
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxKeyFileBytes {
		return "", errors.New("it is not a regular file of 1 byte to 1 MiB")
	}
	content, err := io.ReadAll(io.LimitReader(f, maxKeyFileBytes))
	return string(content), err
}

// tlsConfig fails on a pair that does not match, as it briefly does in a rotation.
func (pem keyPEM) tlsConfig(files keyFiles) (*tls.Config, error) {
	cfg := &tls.Config{MinVersion: tls.VersionTLS12}
	if files.CA != "" {
		cfg.RootCAs = x509.NewCertPool()
		if !cfg.RootCAs.AppendCertsFromPEM([]byte(pem.ca)) {
			return nil, fmt.Errorf("%s holds no PEM certificate; name the CA's certificate", files.CA)
		}
	}
	if files.Cert != "" || files.Key != "" {
		pair, err := tls.X509KeyPair([]byte(pem.cert), []byte(pem.key))
		if err != nil {
			return nil, fmt.Errorf("%q and %q are no certificate and key: %w; name a matching pair", files.Cert, files.Key, err)
		}
		cfg.Certificates = []tls.Certificate{pair}
		// Sent even if the server asks for another CA's, so that its refusal names the cause.
		cfg.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	return cfg, nil
}
