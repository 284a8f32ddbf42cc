package clients

import "sync"

// A Pool keeps one Connection for each config.
type Pool struct {
	limits Limits

	mu          sync.Mutex
	connections map[string]*Connection
}

// NewPool returns an empty Pool.
func NewPool(l Limits) *Pool { return &Pool{limits: l, connections: map[string]*Connection{}} }

// Get returns a config's Connection. If the settings have changed, it closes the old one and makes another.
func (p *Pool) Get(config string, s Settings) (*Connection, error) {
	id := s.digest()
	p.mu.Lock()
	defer p.mu.Unlock()
	if c, ok := p.connections[config]; ok && c.ID == id {
		return c, nil
	}
	p.drop(config)
	c, err := New(s, p.limits)
	if err == nil {
		p.connections[config] = c
	}
	return c, err
}

// Drop closes a config's Connection, if it has one.
func (p *Pool) Drop(config string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.drop(config)
}

func (p *Pool) drop(config string) {
	if c, ok := p.connections[config]; ok {
		c.Close()
		delete(p.connections, config)
	}
}
