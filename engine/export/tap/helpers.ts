// The Perl that tests share. Backticks and dollar-braces would end or enter a template.

const HELPERS: Record<string, string> = {
  wait_until: String.raw`
sub wait_until
{
	my ($node, $query) = @_;
	$node->poll_query_until('postgres', $query)
	  or die "timed out waiting for: $query";
}`,

  wait_for_process: String.raw`
sub wait_for_process
{
	my ($node, $where) = @_;
	$node->poll_query_until('postgres',
		"SELECT count(*) > 0 FROM pg_stat_activity WHERE $where")
	  or die "timed out waiting for: $where";
}`,

  release_point: String.raw`
# Detach an injection point, and wake the process that waits there, if any.
sub release_point
{
	my ($node, $point) = @_;
	$node->safe_psql(POINTS_DATABASE, qq{
		SELECT injection_points_detach('$point');
		SELECT injection_points_wakeup(wait_event) FROM pg_stat_activity
		WHERE wait_event = '$point'});
}`,

  slot_value: String.raw`
sub slot_value
{
	my ($node, $slot, $expr) = @_;
	return $node->safe_psql('postgres',
		"SELECT $expr FROM pg_replication_slots WHERE slot_name = '$slot'");
}`,

  oldest_segment: String.raw`
sub oldest_segment
{
	my ($node) = @_;
	my @segments = sort { $a <=> $b } map { /^\w{16}(\w{8})$/ ? hex $1 : () }
	  slurp_dir($node->data_dir . '/pg_wal');
	return $segments[0];
}`,

  start_relay: String.raw`
# Pass connections on to a node.  While this process is stopped, nothing gets
# through, on old connections or new ones, and none of them is closed.
sub start_relay
{
	my ($node) = @_;
	my $host = PostgreSQL::Test::Utils::tempdir_short;
	my $file = '.s.PGSQL.' . $node->port;
	my $listener = IO::Socket::UNIX->new(Local => "$host/$file", Listen => 64)
	  or die "could not listen: $!";
	my $pid = fork // die "could not fork: $!";
	push @relays, $pid;
	return { pid => $pid, connstr => "host=$host port=" . $node->port } if $pid;

	$SIG{PIPE} = 'IGNORE';
	my ($select, %peer) = IO::Select->new($listener);
	while (my ($from) = $select->can_read)
	{
		if ($from == $listener)
		{
			my $client = $listener->accept;
			my $server = IO::Socket::UNIX->new($node->host . "/$file") or next;
			@peer{ $client, $server } = ($server, $client);
			$select->add($client, $server);
		}
		elsif (sysread $from, my $data, 65536) { $peer{$from}->print($data); }
		else { $select->remove(delete @peer{ $from, $peer{$from} }); }
	}
	POSIX::_exit(1);
}

END { kill 'KILL', @relays; }`,

  start_streaming: String.raw`
# pg_recvlogical and pg_receivewal acknowledge by themselves, so the test
# speaks the replication protocol.
sub start_streaming
{
	my ($client, $node, $database, $command) = @_;
	$client->{logical} = $command =~ / LOGICAL /;
	@$client{qw(node received streaming)} = ($node, 0, 0);
	$client->{socket} =
	  IO::Socket::UNIX->new($node->host . '/.s.PGSQL.' . $node->port)
	  or die "could not connect: $!";
	send_message($client, '',
		pack('N (Z*)*', 196608,
			user => $node->safe_psql('postgres', 'SELECT current_user'),
			database => $database,
			application_name => $client->{name},
			replication => $client->{logical} ? 'database' : 'true', ''));
	receive_until($client, 'Z');
	send_message($client, 'Q', "$command\0");
}`,

  catch_up: String.raw`
# Receive until the walsender has sent all that there is, or has failed.
sub catch_up
{
	my ($client) = @_;
	my $end = $client->{node}->safe_psql('postgres', q{
		SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
		ELSE pg_current_wal_flush_lsn() END - '0/0'});
	$client->{streaming} ||= receive_until($client, 'W');
	while ($client->{streaming} && $client->{received} < $end)
	{
		send_feedback($client, 0, 1);
		$client->{streaming} = receive_until($client, 'k');
	}
}`,

  acknowledge: String.raw`
sub acknowledge
{
	my ($client, $lsn) = @_;
	@$client{qw(previous acknowledged)} = ($client->{acknowledged}, $lsn // 0);
	send_feedback($client, $client->{acknowledged}, 0);
}`,

  wait_for_feedback: String.raw`
# Wait until the walsender has acted on the last acknowledgement.
sub wait_for_feedback
{
	my ($client) = @_;
	wait_until($client->{node}, qq{
		SELECT count(*) = 0 FROM pg_stat_replication
		JOIN pg_stat_activity USING (pid, application_name)
		WHERE application_name = '$client->{name}' AND (wait_event IS NULL
		OR coalesce(flush_lsn - '0/0', 0) <> $client->{acknowledged})});
}`,

  send_feedback: String.raw`
sub send_feedback
{
	my ($client, $flushed, $wants_reply) = @_;
	send_message($client, 'd',
		pack('a Q> Q> Q> Q> C', 'r', $flushed, $flushed, 0, 0, $wants_reply));
}`,

  send_message: String.raw`
sub send_message
{
	my ($client, $type, $body) = @_;
	local $SIG{PIPE} = 'IGNORE';
	syswrite $client->{socket}, $type . pack('N', 4 + length $body) . $body;
}`,

  receive_until: String.raw`
# Read up to a message of this type, where "k" is a keepalive.  Returns false
# if the connection fails first.
sub receive_until
{
	my ($client, $wanted) = @_;
	while (read($client->{socket}, my $header, 5))
	{
		my ($type, $length) = unpack 'a N', $header;
		read($client->{socket}, my $body, $length - 4);
		last if $type eq 'E';
		if ($type eq 'd')
		{
			($type, my $lsn, my $data) = unpack 'a Q> a*', $body;
			$data = $type eq 'w' ? substr($data, 16) : '';
			$lsn += length $data unless $client->{logical};
			$client->{received} = $lsn if $lsn > $client->{received};
			$client->{last_change} = $lsn
			  if $client->{logical} ? $data =~ /^C/ && $client->{rows} : $data;
			$client->{rows} = $data !~ /^[BC]/ if $data;
			$client->{output} .= "$data\n" if $client->{logical};
		}
		return 1 if $type eq $wanted;
	}
	return 0;
}`,
};

/** The helpers that some Perl calls, with those that they call. */
export function helpersFor(perl: string): string[] {
  const called = (text: string): string[] =>
    Object.keys(HELPERS).filter((name) => new RegExp(`(?<![\\w>])${name}\\(`).test(text));
  const names = new Set(called(perl));
  for (const name of names) for (const other of called(HELPERS[name])) names.add(other);
  return Object.keys(HELPERS).flatMap((name) => (names.has(name) ? HELPERS[name] : []));
}
