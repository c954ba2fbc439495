package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"

	somav1 "soma-protocol/soma/v1"
)

const maxBatch = 1000

type stream interface {
	Send(*somav1.BatchRequest) error
	Recv() (*somav1.BatchResponse, error)
}

// open starts a batch stream on gRPC, or with local on the socket that the hub's headers name.
func open(address string, local bool) stream {
	plain := grpc.WithTransportCredentials(insecure.NewCredentials())
	hub := somav1.NewHubServiceClient(must(grpc.NewClient(address, plain)))
	batches := must(hub.Batch(context.Background()))
	if !local {
		return batches
	}
	names := must(batches.Header()).Get("soma-socket")
	if len(names) == 0 {
		check(errors.New("the hub offers no local socket"))
	}
	check(batches.CloseSend())
	connection := must(net.Dial("unix", "@"+names[0]))
	return framed{connection, bufio.NewReaderSize(connection, 1<<16)}
}

// framed carries each message after its length, in four bytes, big-endian.
type framed struct {
	writer io.Writer
	reader io.Reader
}

func (f framed) Send(request *somav1.BatchRequest) error {
	frame := must(proto.MarshalOptions{}.MarshalAppend(make([]byte, 4), request))
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-4))
	_, err := f.writer.Write(frame)
	return err
}

func (f framed) Recv() (*somav1.BatchResponse, error) {
	var length uint32
	if err := binary.Read(f.reader, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.reader, message); err != nil {
		return nil, err
	}
	response := &somav1.BatchResponse{}
	return response, proto.Unmarshal(message, response)
}

// client lets the calls of many goroutines travel together. Any failure ends the program.
type client struct {
	mutex   sync.Mutex
	changed *sync.Cond
	lastTag uint64
	callers int // those inside call, answered or not
	unsent  []*somav1.Operation
	waiting map[uint64]chan *somav1.Outcome
}

func newClient(batches stream) *client {
	c := &client{waiting: map[uint64]chan *somav1.Outcome{}}
	c.changed = sync.NewCond(&c.mutex)
	go c.write(batches)
	go c.read(batches)
	return c
}

func (c *client) call(operation *somav1.Operation) *somav1.Outcome {
	answer := make(chan *somav1.Outcome, 1)
	c.mutex.Lock()
	c.callers++
	c.lastTag++
	operation.Tag = c.lastTag
	c.waiting[operation.Tag] = answer
	c.unsent = append(c.unsent, operation)
	c.mutex.Unlock()
	c.changed.Signal()

	outcome := <-answer
	c.mutex.Lock()
	c.callers--
	c.mutex.Unlock()
	c.changed.Signal()
	if refusal := outcome.GetRefusal(); refusal != nil {
		check(errors.New(refusal.Reason))
	}
	return outcome
}

func (c *client) write(batches stream) {
	for {
		c.mutex.Lock()
		// A message leaves with half of the open calls, so that the hub works on those while the
		// rest are made. Each message costs the hub a sync, so smaller ones would waste its time.
		for len(c.unsent) == 0 || 2*len(c.unsent) < c.callers {
			c.changed.Wait()
		}
		count := min(len(c.unsent), maxBatch)
		operations := c.unsent[:count:count]
		c.unsent = c.unsent[count:]
		c.mutex.Unlock()
		check(batches.Send(&somav1.BatchRequest{Operations: operations}))
	}
}

func (c *client) read(batches stream) {
	for {
		outcomes := must(batches.Recv()).Outcomes
		c.mutex.Lock()
		for _, outcome := range outcomes {
			c.waiting[outcome.Tag] <- outcome
			delete(c.waiting, outcome.Tag)
		}
		c.mutex.Unlock()
	}
}
