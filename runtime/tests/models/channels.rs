//! Each waiter is woken exactly once, and a message never stays queued beside one that could run.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::waiting::{Channel, ReceiveError, Side, Ticket, run_rechecks};
use crate::{Context, check_model, spawn_with};

/// Returns `false` if the channel was ready.
fn enqueue(cx: &Context, channel: &Arc<Channel>, side: Side, ticket: &Arc<Ticket>) -> bool {
    channel
        .begin_wait(cx, side)
        .map(|wait| wait.enqueue(&Arc::downgrade(channel), ticket.make_waiter()))
        .is_some()
}

fn make_channel_with_receivers(cx: &Context, tickets: &[Arc<Ticket>]) -> Arc<Channel> {
    let channel = Arc::new(Channel::new(1));
    assert!(tickets.iter().all(|ticket| enqueue(cx, &channel, Side::Receiver, ticket)));
    channel
}

fn count_wakes<const N: usize>(tickets: &[Arc<Ticket>; N]) -> [usize; N] {
    tickets.each_ref().map(|ticket| ticket.count_wakes())
}

#[test]
fn closing_races_with_cancellation() {
    check_model(3, || {
        let (cx, tickets) = (Context::default(), [1, 1, 1].map(Ticket::for_coroutine));
        let channel = make_channel_with_receivers(&cx, &tickets);
        let closer = spawn_with(&channel, |cx, channel| channel.close(cx));
        for ticket in [&tickets[1], &tickets[0]] {
            channel.cancel_wait(&cx, Side::Receiver, ticket.get_key());
        }
        closer.join().unwrap();
        assert_eq!(count_wakes(&tickets), [1, 1, 1]);
        assert!(channel.is_closed(&cx));
    });
}

#[test]
fn closing_races_with_a_new_wait() {
    check_model(3, || {
        let (cx, channel, ticket) =
            (Context::default(), Arc::new(Channel::new(1)), Ticket::for_parked_task(1));
        assert!(channel.try_send(&cx, 7));
        let closer = spawn_with(&channel, |cx, channel| channel.close(cx));
        let was_queued = enqueue(&cx, &channel, Side::Sender, &ticket);
        closer.join().unwrap();
        assert_eq!(ticket.count_wakes(), usize::from(was_queued));
        assert_eq!(channel.try_receive_if(&cx, |_| true), Ok(7));
        assert_eq!(channel.try_receive_if(&cx, |_| true), Err(ReceiveError::Closed));
    });
}

#[test]
fn a_send_races_with_a_new_wait() {
    check_model(3, || {
        let (cx, channel, ticket) =
            (Context::default(), Arc::new(Channel::new(1)), Ticket::for_coroutine(1));
        let sender = spawn_with(&channel, |cx, channel| assert!(channel.try_send(cx, 7)));
        let was_queued = enqueue(&cx, &channel, Side::Receiver, &ticket);
        sender.join().unwrap();
        assert_eq!(ticket.count_wakes(), usize::from(was_queued));
    });
}

#[test]
fn a_cancelled_waiter_passes_its_notification_on() {
    check_model(3, || {
        let (cx, tickets) = (Context::default(), [1, 1, 1].map(Ticket::for_coroutine));
        let channel = make_channel_with_receivers(&cx, &tickets);
        let sender = spawn_with(&channel, |cx, channel| assert!(channel.try_send(cx, 7)));
        channel.cancel_wait(&cx, Side::Receiver, tickets[0].get_key());
        sender.join().unwrap();
        assert_eq!(run_rechecks(), 0, "the order in one task does not depend on the clock");
        assert_eq!(count_wakes(&tickets), [1, 1, 0]);
    });
}

#[test]
fn a_stale_key_does_not_cancel_the_next_waiter_at_its_index() {
    check_model(3, || {
        let (cx, tickets) = (Context::default(), [1, 2].map(Ticket::for_coroutine));
        let channel = make_channel_with_receivers(&cx, &tickets[..1]);
        let successor = Arc::clone(&tickets[1]);
        let other = spawn_with(&channel, move |cx, channel| {
            assert!(channel.try_send(cx, 7));
            assert_eq!(channel.try_receive_if(cx, |_| true), Ok(7));
            assert!(enqueue(cx, channel, Side::Receiver, &successor));
        });
        channel.cancel_wait(&cx, Side::Receiver, tickets[0].get_key());
        other.join().unwrap();
        assert_eq!(count_wakes(&tickets), [1, 0]);
    });
}

#[test]
fn a_notification_passes_a_task_that_parks_at_any_moment() {
    check_model(3, || {
        let cx = Context::default();
        let tickets =
            [Ticket::for_coroutine(1), Ticket::for_coroutine(1), Ticket::for_parked_task(2)];
        let channel = make_channel_with_receivers(&cx, &tickets);
        let sender = spawn_with(&channel, |cx, channel| assert!(channel.try_send(cx, 7)));
        loom::thread::yield_now();
        tickets[..2].iter().for_each(|ticket| ticket.is_task_parked.store(true, Relaxed));
        sender.join().unwrap();
        run_rechecks();
        assert_eq!(count_wakes(&tickets), [1, 1, 1]);
    });
}

#[test]
fn rechecks_stop_once_the_message_is_taken() {
    check_model(3, || {
        let (cx, tickets) = (Context::default(), [1, 2].map(Ticket::for_coroutine));
        let channel = make_channel_with_receivers(&cx, &tickets);
        assert!(channel.try_send(&cx, 7));
        assert_eq!(channel.try_receive_if(&cx, |_| true), Ok(7));
        assert_eq!(run_rechecks(), 1);
        assert_eq!(count_wakes(&tickets), [1, 0]);
    });
}
