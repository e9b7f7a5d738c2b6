; Each character has a record. The selected one's is copied to `record`, whose fields are the my_ names,
; so that compiled formulas read fixed addresses. A stat is named by its offset in the record's arrays.

NONE = $ff                      ; no stat or slot, and the end of a list

.segment "ZEROPAGE"
copy_from:  .res 2
copy_to:    .res 2
list:       .res 2              ; the list being walked
amount:     .res 4              ; the signed number that most routines take or give
actor_index:    .res 1          ; the two characters of a skill or a blow
target_index:   .res 1

.segment "BSS"
record:     .res RECORD_BYTES
records:    .res RECORD_BYTES * RECORDS

.segment "RODATA"
record_low:
.repeat RECORDS, i
    .byte <(records + i * RECORD_BYTES)
.endrepeat
record_high:
.repeat RECORDS, i
    .byte >(records + i * RECORD_BYTES)
.endrepeat

.segment "CODE"

; In: A = a character.  Keeps X.
.proc character_select
    cmp my_index
    beq @done
    tay
    txa
    pha
    tya
    pha
    jsr record_save
    pla
    tax
    lda record_low,x
    sta copy_from
    lda record_high,x
    sta copy_from+1
    lda #<record
    ldx #>record
    jsr record_copy
    pla
    tax
@done:
    rts
.endproc

; Selects the next member of the party.  Out: carry set if there is none.
.proc party_next
    ldx my_index
    inx
    cpx #PEOPLE
    bcs @done
    txa
    jsr character_select
    lda my_is_in_party
    beq party_next
    clc
@done:
    rts
.endproc

.proc record_save
    lda #<record
    sta copy_from
    lda #>record
    sta copy_from+1
    ldy my_index
    lda record_low,y
    ldx record_high,y
    jmp record_copy
.endproc

; In: copy_from, and A and X = the address to copy to.
.proc record_copy
    sta copy_to
    stx copy_to+1
.if ::RECORD_BYTES < 256
    ldy #RECORD_BYTES
@byte:
    dey
    lda (copy_from),y
    sta (copy_to),y
    tya
    bne @byte
.else
    ldx #0
    ldy #0
@byte:
    lda (copy_from),y
    sta (copy_to),y
    iny
    bne @test
    inc copy_from+1
    inc copy_to+1
    inx
@test:
    cpy #<RECORD_BYTES
    bne @byte
    cpx #>RECORD_BYTES
    bne @byte
.endif
    rts
.endproc

; In: A and Y = the address of a list.  Out: as list_next, for its first entry.
.proc list_first
    sta list
    sty list+1
    ldy #$ff
    jmp list_next
.endproc

; In: Y = a place in `list`.  Out: Y = the next, A = its entry, Z set at the end.  Keeps X.
.proc list_next
    iny
    lda (list),y
    cmp #NONE
    rts
.endproc

; In: A and X = an address, `list` = the address to stop at, which lies past it.
.proc memory_clear
    sta copy_to
    stx copy_to+1
    ldy #0
@byte:
    tya
    sta (copy_to),y
    inc copy_to
    bne @test
    inc copy_to+1
@test:
    lda copy_to
    cmp list
    lda copy_to+1
    sbc list+1
    bcc @byte
    rts
.endproc

; Starts every character as its file has it, with an empty bag. Character 0, the player, is the party.
.proc characters_reset ; cold
    jsr bag_empty
    ldx #PEOPLE-1
@next:
    txa
    pha
    lda #<(record + RECORD_BYTES)
    sta list
    lda #>(record + RECORD_BYTES)
    sta list+1
    lda #<record
    ldx #>record
    jsr memory_clear
    pla
    sta my_index
    sta target_index
    tax
    bne @outsider
    inc my_is_in_party
@outsider:
    lda person_archetype,x
    sta my_archetype
    lda person_skills_low,x
    ldy person_skills_high,x
    jsr list_first
    beq @start
@skill:
    jsr skill_learn
    jsr list_next
    bne @skill
@start:
    jsr character_start
    jsr record_save
    ldx my_index
    dex
    bpl @next
    rts
.endproc
