#!/usr/bin/env perl
# SPDX-License-Identifier: MPL-2.0
#
# Known-answer tests from `ecfast kat`, whose manual gives the harness's protocol. To run them:
#
#     prove THIS_FILE :: HARNESS [ARGUMENT...]

use strict;
use warnings;
use IPC::Open2;

my $PATIENCE = 300;    # seconds; a harness may have to compile a curve
my ($count, $ran, $failed) = (0, 0, 0);
$| = 1;

sub bail {
    print "Bail out! @_\n";
    exit 2;
}

@ARGV or bail("name the harness: prove $0 :: HARNESS");
my $pid = open2(my $replies, my $requests, '-');
$pid or exec { $ARGV[0] } @ARGV or die "cannot run $ARGV[0]: $!\n";
$SIG{PIPE} = 'IGNORE';
$SIG{ALRM} = sub {
    kill 'KILL', $pid;
    bail("the harness was silent for $PATIENCE s: does it flush its output?");
};

# Returns "ok" with any output, "refuse" or "skip"; and then the whole reply.
sub ask {
    my ($request) = @_;
    alarm $PATIENCE;
    print {$requests} "$request\n";
    my $reply = <$replies> // bail("the harness ended without a reply to: $request");
    $reply =~ s/\s+\z//;
    return ($reply =~ /^(refuse|skip)(?: |\z)/ ? $1 : lc $reply, $reply);
}

sub escaped { return $_[0] =~ s/([\\#])/\\$1/gr }

sub report {
    my ($passed, $name, @notes) = @_;
    printf "%s %d - %s\n", $passed ? 'ok' : 'not ok', ++$count, escaped($name);
    return if $passed;
    $failed++;
    print STDERR map { "# $_\n" } "failed: $name", @notes;
}

my $curve_skipped;
while (my $row = <DATA>) {
    my ($name, $request, $right) = split /\t/, $row =~ s/\s+\z//r;
    if ($request =~ /^curve /) {
        my ($answer, $reply) = ask($request);
        $answer =~ /^(ok|skip)\z/ or bail("to the curve $name, the harness replied: $reply");
        $curve_skipped = $answer eq 'skip' && $reply;
        next;
    }
    my ($answer, $reply) = $curve_skipped ? ('skip', $curve_skipped) : ask($request);
    if ($answer eq 'skip') {
        printf "ok %d - %s # %s\n", ++$count, escaped($name), $reply;
        next;
    }
    $right =~ s/^ok (\w+)/(ask("vko-hash $1"))[0] =~ s{^(?!ok )}{no hash: }r/e if $request =~ /^vko /;
    $ran++;
    my $passed = grep { $_ eq $answer } split /\|/, $right;
    report($passed, $name, "request:  $request", "expected: $right", "reply:    $reply");
}

close $requests;
waitpid $pid, 0;
report($? == 0, 'the harness ended well', "its wait status is $?");
report($ran > 0, 'some cases ran', 'the harness skipped them all');
print "1..$count\n# $ran of ", $count - 2, " cases ran\n";
exit($failed ? 1 : 0);

__DATA__
